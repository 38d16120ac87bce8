package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mxnp/mxnp/internal/codectest"
)

func TestOnlyLongWorkOnATerminalShowsProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shown := func(isTerminal bool, length time.Duration) string {
			var stderr strings.Builder
			p := newProgress(&stderr)
			p.isTerminal = p.isTerminal || isTerminal
			p.start("loading")
			p.note("a note")
			time.Sleep(length)
			p.stop()
			return strings.TrimPrefix(stderr.String(), "mxnp: note: a note\n")
		}
		codectest.Equal(t, shown(false, time.Minute), "")
		codectest.Equal(t, shown(true, quietTime/2), "")
		if text := shown(true, time.Minute); !strings.Contains(text, "loading") || !strings.HasSuffix(text, " \r") {
			t.Errorf("the spinner is not drawn and then wiped: %q", text)
		}
	})
}
