package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	quietTime   = 500 * time.Millisecond // shorter work shows nothing
	spinnerStep = 200 * time.Millisecond
)

// progress is standard error: notes always, and on a terminal a spinner during long work.
type progress struct {
	w          io.Writer
	isTerminal bool
	mutex      sync.Mutex // A GPU's notes come from the goroutines that compute.
	doing      string
	done, gone chan struct{}
}

func newProgress(w io.Writer) *progress {
	file, ok := w.(*os.File)
	return &progress{w: w, isTerminal: ok && term.IsTerminal(int(file.Fd()))}
}

func (p *progress) start(doing string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.pause()
	p.doing = doing
	p.resume()
}

func (p *progress) stop() { p.start("") }

func (p *progress) note(format string, args ...any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.pause()
	fmt.Fprintln(p.w, "mxnp: note:", plain(fmt.Sprintf(format, args...)))
	p.resume()
}

func (p *progress) resume() {
	if p.isTerminal && p.doing != "" {
		p.done, p.gone = make(chan struct{}), make(chan struct{})
		go p.spin(p.doing)
	}
}

func (p *progress) spin(doing string) {
	defer close(p.gone)
	spinner := progressbar.NewOptions(-1, progressbar.OptionSetWriter(p.w), progressbar.OptionSetDescription(doing),
		progressbar.OptionSetSpinnerChangeInterval(0))
	for wait := quietTime; ; wait = spinnerStep {
		select {
		case <-time.After(wait):
			_ = spinner.Add(1)
		case <-p.done:
			if wait != quietTime {
				_ = spinner.Clear()
			}
			return
		}
	}
}

func (p *progress) pause() {
	if p.done != nil {
		close(p.done)
		<-p.gone
		p.done = nil
	}
}
