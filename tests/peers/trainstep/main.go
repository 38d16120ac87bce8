// Trainstep is mxnp's side of tests/peers/training.py: it times steps of SGD with momentum.
//
//	trainstep SYMBOL.json ARRAYS.params SECONDS
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/mxnp/mxnp/legacy"
)

var settings = map[string]string{"lr": "0.01", "momentum": "0.9", "wd": "1e-4"}

type trainer struct {
	exec          *legacy.Executor
	args, momenta map[string]legacy.NDArray
}

func newTrainer(ctx context.Context, symbolPath, arraysPath string) (*trainer, error) {
	g, err := legacy.LoadGraph(ctx, symbolPath)
	if err != nil {
		return nil, err
	}
	t := &trainer{momenta: map[string]legacy.NDArray{}}
	if t.args, err = legacy.Load(ctx, arraysPath); err != nil {
		return nil, err
	}
	for name, x := range t.args {
		t.momenta[name] = legacy.ZerosLike(x)
	}
	t.exec, err = legacy.Bind(ctx, g.Outputs(), t.args, legacy.NoGradient("data", "softmax_label"))
	return t, err
}

// step returns the predictions that it learned from.
func (t *trainer) step(ctx context.Context) (legacy.NDArray, error) {
	outputs, err := t.exec.Forward(ctx, legacy.Training())
	if err != nil {
		return legacy.NDArray{}, err
	}
	grads, err := t.exec.Backward(ctx)
	for name, grad := range grads {
		weight := t.args[name]
		if err := legacy.InvokeInto(ctx, []legacy.NDArray{weight}, "sgd_mom_update", settings, weight, grad, t.momenta[name]); err != nil {
			return legacy.NDArray{}, err
		}
		_ = grad.Release()
	}
	return outputs[0], err
}

func run(ctx context.Context, symbolPath, arraysPath string, budget time.Duration) error {
	t, err := newTrainer(ctx, symbolPath, arraysPath)
	if err != nil {
		return err
	}
	var times []time.Duration
	var loss float32
	for end := time.Now(); len(times) < 6 || time.Now().Before(end); {
		start := time.Now()
		p, err := t.step(ctx)
		if err != nil {
			return err
		}
		if times = append(times, time.Since(start)); len(times) == 3 {
			chosen := legacy.Pick(p, legacy.Reshape(t.args["softmax_label"], []int{-1}))
			if loss, err = legacy.AsScalar[float32](legacy.Negative(legacy.Mean(legacy.Log(chosen)))); err != nil {
				return err
			}
			end = time.Now().Add(budget)
		}
		_ = p.Release()
	}
	times = slices.Sorted(slices.Values(times[3:]))
	fmt.Printf("{\"median_ms\": %g, \"third_loss\": %g}\n", times[len(times)/2].Seconds()*1000, loss)
	return nil
}

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: trainstep SYMBOL.json ARRAYS.params SECONDS")
	}
	budget, err := time.ParseDuration(os.Args[3] + "s")
	if err == nil {
		err = run(context.Background(), os.Args[1], os.Args[2], budget)
	}
	if err != nil {
		log.Fatal(err)
	}
}
