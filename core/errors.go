package core

import (
	"errors"
	"fmt"
	"io"
	"path"
	"runtime"
	"slices"
	"strings"
)

// The kinds of error, for [errors.Is].
var (
	ErrShape       = errors.New("bad shape")
	ErrDType       = errors.New("bad dtype")
	ErrIndex       = errors.New("index or axis out of range")
	ErrArgument    = errors.New("bad argument")  // an attribute, option or name
	ErrFormat      = errors.New("bad file")      // truncated, damaged or of another format
	ErrUnsupported = errors.New("not supported") // valid upstream, but not built here
	ErrLimit       = errors.New("over a limit")  // of size, rank or nesting
	ErrState       = errors.New("wrong state")   // released, read-only, symbolic, or changed since it was saved
	ErrDevice      = errors.New("device failure")
)

// Error is the error of every package in this module. The verb %+v adds the caller's line.
type Error struct {
	_ struct{} // Name the fields in a literal, since more may come.

	Kind   error  // ErrShape, ErrDType and so on; nil for an error of the system, such as a missing file
	Op     string // the function or operator that failed
	Node   string // the graph node, if there is one
	Caller string // file:line of the call into this module
	Err    error  // the operands, the rule and the remedy
}

// Errorf returns an [*Error] of the given kind, naming the function that the program called.
// An *Error among args contributes its message and, if kind is nil, its kind.
func Errorf(kind error, format string, args ...any) error {
	e := &Error{Kind: kind}
	e.Op, e.Caller = entryPoint()
	args = slices.Clone(args)
	for i, arg := range args {
		if inner, ok := arg.(*Error); ok && inner != nil {
			if inner.Node == "" {
				args[i] = &Error{Kind: inner.Kind, Err: inner.Err}
			}
			if e.Kind == nil {
				e.Kind = inner.Kind
			}
		}
	}
	e.Err = fmt.Errorf(format, args...)
	return e
}

// Error gives the function, the node if there is one, and the cause.
func (e *Error) Error() string {
	switch {
	case e == nil:
		return "a nil *core.Error"
	case e.Node != "":
		return fmt.Sprintf("%s %q: %v", e.Op, e.Node, e.Err)
	case e.Op != "":
		return fmt.Sprintf("%s: %v", e.Op, e.Err)
	}
	return fmt.Sprint(e.Err)
}

// Is reports whether target is e's kind.
func (e *Error) Is(target error) bool { return e != nil && target == e.Kind }

// Unwrap returns the cause.
func (e *Error) Unwrap() error {
	if e == nil {
		return nil
	}
	return e.Err
}

// Format implements [fmt.Formatter].
func (e *Error) Format(f fmt.State, verb rune) {
	fmt.Fprintf(f, fmt.FormatString(f, verb), e.Error())
	if verb == 'v' && f.Flag('+') && e != nil && e.Caller != "" {
		_, _ = io.WriteString(f, "\n\tat "+e.Caller)
	}
}

const modulePath = "github.com/mxnp/mxnp/"

var undecorated = strings.NewReplacer("[...]", "", "(*", "", ")", "")

// entryPoint finds where the program entered this module. Reading the stack on failure
// spares every successful call the cost of passing names down.
func entryPoint() (function, caller string) {
	var pcs [96]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		name, ours := strings.CutPrefix(frame.Function, modulePath)
		switch {
		case !ours || strings.HasSuffix(frame.File, "_test.go"):
			return function, fmt.Sprintf("%s:%d", frame.File, frame.Line)
		case strings.Contains(name, "internal/"):
			function = ""
		default:
			function = path.Base(undecorated.Replace(name))
		}
	}
	return function, ""
}
