package shapeflags

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Audit gathers the calls whose results would differ in the other mode, or under package np.
// It is safe for concurrent use.
type Audit struct {
	mu       sync.Mutex
	findings []Finding
	position map[[4]string]int
}

// Finding is one way in which one call would differ.
type Finding struct {
	_ struct{} // Name the fields in a literal, since more may come.

	Place string // file:line of the call; empty for a node of a loaded graph
	Node  string // its name, if the call is a graph's node
	Call  string // the function or operator
	Topic string // such as "0 in a shape" or "float indices"

	// BySwitch says that turning the np_shape switch changes the result. Otherwise only moving to np does.
	BySwitch  bool
	Now, Then string // what the call does, and what it would do, as first seen
	Rewrite   string // how to keep today's result
	Count     int    // how often it was seen
}

type auditKey struct{}

// WithAudit returns a scope that runs as before, and the audit of what runs there. Most calls take no
// context, so the audit travels on the legacy arrays that are created or loaded in the scope, and on
// all that is computed from them. Outside such a scope nothing is recorded, and nothing is slower.
func WithAudit(ctx context.Context) (context.Context, *Audit) {
	a := new(Audit)
	return context.WithValue(ctx, auditKey{}, a), a
}

// AuditFrom returns the audit of the innermost [WithAudit], or nil.
func AuditFrom(ctx context.Context) *Audit {
	a, _ := ctx.Value(auditKey{}).(*Audit)
	return a
}

// Record adds a finding, or counts it if its place, node, call and topic have one. A nil Audit drops it.
func (a *Audit) Record(f Finding) {
	if a == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	key := [4]string{f.Place, f.Node, f.Call, f.Topic}
	if _, seen := a.position[key]; !seen {
		if a.position == nil {
			a.position = map[[4]string]int{}
		}
		f.Count = 0
		a.position[key], a.findings = len(a.findings), append(a.findings, f)
	}
	a.findings[a.position[key]].Count++
}

// Findings returns what has been recorded so far, in order.
func (a *Audit) Findings() []Finding {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.findings)
}

// String lists the findings.
func (a *Audit) String() string {
	var text strings.Builder
	for _, f := range a.Findings() {
		fmt.Fprintln(&text, f)
	}
	return text.String()
}

// String spells f on four lines.
func (f Finding) String() string {
	subject, then := f.Call, "under np"
	if f.Node != "" {
		subject = fmt.Sprintf("%s %q", f.Call, f.Node)
	}
	if f.Place != "" {
		subject = f.Place + ": " + subject
	}
	if f.BySwitch {
		then = "switched"
	}
	return fmt.Sprintf("%s: %s\n  now:      %s\n  %s: %s\n  rewrite:  %s", subject, f.Topic, f.Now, then, f.Then, f.Rewrite)
}
