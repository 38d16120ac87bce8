package legacy_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/codectest"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/shapeflags"
)

var oddNumbers = []string{
	"0", "1", "-1", "2", "-2", "3", "7", "-7", "65536", "100000000", "2147483647", "-2147483648", "4611686018427387904",
	"9223372036854775807", "-9223372036854775807", "0.5", "-0.5", "1e-30", "1e30", "nan", "inf", "-inf", "None",
}

var oddAttributes = append([]string{
	"", "True", "False", "()", "(0,)", "(-1,)", "(1,)", "(0, 0)", "(1, 1)", "(-1, -1)", "(2, 0)", "(0, 1, 2)", "(None,)",
	"(1, 1, 1, 1, 1)", "(9223372036854775807,)", "(4611686018427387904, 4)", "(2147483647, 2147483647)", "(30000, 30000)",
	"(0, 1000000000000)", "(" + strings.Repeat("1,", 100) + ")", "int8", "bool", "float16", "bfloat16", "uint64", "\x1b[2J",
}, oddNumbers...)

var (
	number  = regexp.MustCompile(`-?[\d.]+`)
	garbled = regexp.MustCompile(`%!|\x1b`) // by a wrong verb, or by an attribute that is not quoted
)

// An oddCall may fail, but not panic, hang or run out of memory.
type oddCall struct {
	op     string
	attrs  map[string]string
	inputs []legacy.NDArray
}

// attributeNames has those that no recorded call sets too: the error for an unknown one lists them.
func attributeNames(c recordedCall) []string {
	attrs := map[string]string{"?": ""}
	maps.Copy(attrs, c.Attrs)
	_, err := legacy.Invoke(context.Background(), c.Op, attrs, load(c.Inputs)...)
	if _, list, ok := strings.Cut(fmt.Sprint(err), `"?"; there are `); ok {
		return strings.Split(list, ", ")
	}
	return slices.Sorted(maps.Keys(c.Attrs))
}

// mutate changes a few of a good call's attributes and inputs. Others are more calls of its operator.
func mutate(rng *rand.Rand, c recordedCall, others []recordedCall, keys []string) oddCall {
	attrs, inputs := map[string]string{}, load(c.Inputs)
	maps.Copy(attrs, c.Attrs)
	for range 1 + rng.IntN(3) {
		if len(keys) > 0 && (len(inputs) == 0 || rng.IntN(2) == 0) {
			key := keys[rng.IntN(len(keys))]
			donated, numbers := others[rng.IntN(len(others))].Attrs[key], number.FindAllStringIndex(attrs[key], -1)
			switch kind := rng.IntN(6); {
			case kind == 0:
				delete(attrs, key)
			case kind == 1 && donated != "":
				attrs[key] = donated
			case kind <= 3 && numbers != nil:
				at := numbers[rng.IntN(len(numbers))]
				attrs[key] = attrs[key][:at[0]] + oddNumbers[rng.IntN(len(oddNumbers))] + attrs[key][at[1]:]
			default:
				attrs[key] = oddAttributes[rng.IntN(len(oddAttributes))]
			}
		} else if len(inputs) > 0 {
			seed, all, chosen := rng.Uint64(), rng.IntN(3) == 0, rng.IntN(len(inputs))
			for i, x := range inputs {
				if all || i == chosen {
					inputs[i] = face.Wrap[legacy.NDArray](mutateArray(rand.New(rand.NewPCG(seed, 0)), face.Value(x)))
				}
			}
		}
	}
	return oddCall{c.Op, attrs, inputs}
}

func mutateArray(rng *rand.Rand, x core.Value) core.Value {
	shape, fill := x.Shape(), 1.0
	switch kind := rng.IntN(8); {
	case kind == 0:
		return core.Cast(x, []core.DType{core.Bool, core.Int8, core.Uint8, core.Int64, core.Uint64, core.Float16, core.BFloat16, core.Float64}[rng.IntN(8)])
	case kind == 1:
		shape = shape[:rng.IntN(len(shape)+1)]
	case kind == 2:
		shape = append(shape, rng.IntN(3))
	case kind <= 4 && len(shape) > 0:
		shape[rng.IntN(len(shape))] = rng.IntN(4)
	case kind == 5 && len(shape) > 0: // A file holds this in a few bytes.
		shape[rng.IntN(len(shape))] = math.MaxInt >> 23
		shape[rng.IntN(len(shape))] = 0
	default:
		fill = []float64{0, -1, 100, -100, 1e18, -1e18, math.NaN(), math.Inf(1)}[rng.IntN(8)]
	}
	return core.Copy(core.Full(shape, fill, x.DType()))
}

// byteLimit is low, so that whatever allocates without asking core stands out.
const byteLimit = 1 << 20

// attempt calls the operator at once, and as a graph with its gradients.
func (c oddCall) attempt(t *testing.T, rng *rand.Rand) {
	what := fmt.Sprint(c.op, c.attrs, face.Values(c.inputs))
	watchdog := time.AfterFunc(time.Minute, func() { debug.SetTraceback("all"); panic("no end to " + what) })
	defer watchdog.Stop()
	defer func(before uint64) {
		if p := recover(); p != nil {
			t.Fatalf("%s: %v\n%s", what, p, debug.Stack())
		}
		if n := allocatedSoFar() - before; n > 500*byteLimit {
			t.Errorf("%s allocated %d MB", what, n>>20)
		}
	}(allocatedSoFar())
	succeeded := func(_ any, err error) bool {
		if e, ok := errors.AsType[*core.Error](err); err != nil && (!ok || e.Kind == nil || errors.Is(e.Kind, core.ErrDevice) || garbled.MatchString(err.Error())) {
			t.Errorf("%s: the error %q is not meant for users", what, err)
		}
		return err == nil
	}
	ctx := legacy.WithSeed(shapeflags.With(context.Background(), shapeflags.Mode(rng.IntN(2))), 1)
	if rng.IntN(4) == 0 {
		ctx, _ = shapeflags.WithAudit(ctx)
	}
	succeeded(legacy.Invoke(ctx, c.op, c.attrs, c.inputs...))

	args, variables, partial := map[string]legacy.NDArray{}, slices.Clone(c.inputs), map[string][]int{}
	for i, x := range c.inputs {
		name := fmt.Sprint(i)
		args[name], variables[i], partial[name] = x, legacy.Var(ctx, name), x.Shape()
		if unknown := rng.IntN(2*len(x.Shape()) + 1); unknown < len(x.Shape()) {
			partial[name][unknown] = []int{-1, -1, 1 << 30, math.MaxInt}[rng.IntN(4)]
		} else if unknown == len(x.Shape()) {
			delete(partial, name)
		}
	}
	symbols, err := legacy.Invoke(ctx, c.op, c.attrs, variables...)
	if !succeeded(nil, err) {
		return
	}
	if g, err := legacy.Group(symbols...); err == nil {
		what += fmt.Sprint(" or shapes ", partial)
		succeeded(g.InferShapePartial(ctx, partial))
	}
	if exec, err := legacy.Bind(ctx, symbols, args); succeeded(nil, err) && succeeded(exec.Forward(ctx, legacy.Training())) {
		succeeded(exec.Backward(ctx))
	}
}

func allocatedSoFar() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func callsByOperator(t testing.TB) (names []string, calls map[string][]recordedCall) {
	calls = map[string][]recordedCall{}
	for _, c := range recordedCalls(t) {
		calls[c.Op] = append(calls[c.Op], c)
	}
	codectest.LimitBytes(t, byteLimit)
	return slices.Sorted(maps.Keys(calls)), calls
}

var (
	abuses = flag.Int("abuses", 40, "how many odd calls TestNoOperatorPanics makes of each operator")
	sweep  = flag.Bool("sweep", false, "make the TestNoOperatorPanics tests try every odd value for every attribute, and more limits")
)

func TestNoOperatorPanics(t *testing.T) {
	names, calls := callsByOperator(t)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			rng, own := rand.New(rand.NewPCG(1, 0)), calls[name]
			keys := attributeNames(own[0])
			for i := range *abuses {
				mutate(rng, own[i%len(own)], own, keys).attempt(t, rng)
			}
			for i := 0; *sweep && i < min(len(own), 4); i++ {
				sweepAttributes(t, rng, own[i*len(own)/min(len(own), 4)], keys)
			}
		})
	}
}

// Under a rising limit, each array that a lowering makes is in turn the first to fail.
func TestNoOperatorPanicsAtTheLimit(t *testing.T) {
	names, calls := callsByOperator(t)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 0))
			own, slowness := calls[name], 4
			if !*sweep {
				own, slowness = own[:1], 1
			}
			for limit := 8; limit < 1<<12; limit += limit / slowness {
				for _, c := range own {
					core.SetByteLimit(byteLimit)
					call := oddCall{c.Op, c.Attrs, load(c.Inputs)}
					core.SetByteLimit(limit)
					call.attempt(t, rng)
				}
			}
		})
	}
}

func sweepAttributes(t *testing.T, rng *rand.Rand, c recordedCall, keys []string) {
	for i, one := range keys { // Two large values can cancel in the result, as padding and a stride do.
		for _, other := range keys[:i] {
			for _, value := range []string{"30000", "(30000, 30000)"} {
				attrs := map[string]string{}
				maps.Copy(attrs, c.Attrs)
				attrs[one], attrs[other] = value, value
				oddCall{c.Op, attrs, load(c.Inputs)}.attempt(t, rng)
			}
		}
	}
	for _, key := range keys {
		values := slices.Clone(oddAttributes)
		for _, n := range oddNumbers {
			values = append(values, number.ReplaceAllString(c.Attrs[key], n))
		}
		for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
			attrs := map[string]string{}
			maps.Copy(attrs, c.Attrs)
			attrs[key] = value
			oddCall{c.Op, attrs, load(c.Inputs)}.attempt(t, rng)
		}
	}
}

// FuzzInvoke spoils a good call, and then gives one attribute any text at all.
func FuzzInvoke(f *testing.F) {
	names, calls := callsByOperator(f)
	for i := range names {
		f.Add(uint16(i), uint64(i), oddAttributes[i%len(oddAttributes)])
	}
	f.Fuzz(func(t *testing.T, operator uint16, seed uint64, text string) {
		rng, own := rand.New(rand.NewPCG(seed, 0)), calls[names[int(operator)%len(names)]]
		keys := attributeNames(own[0])
		c := mutate(rng, own[rng.IntN(len(own))], own, keys)
		if len(keys) > 0 && text != "" && !strings.Contains(text, "%") {
			c.attrs[keys[rng.IntN(len(keys))]] = text
		}
		c.attempt(t, rng)
	})
}
