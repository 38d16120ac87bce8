package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/mxnp/mxnp/internal/face"
)

const (
	minRuns     = 3
	maxRuns     = 1_000_000
	warmUpShare = 10 // a tenth of the time
)

type benchFlags struct {
	loadFlags
	budget time.Duration
}

type benchReport struct {
	Inputs   []portReport `json:"inputs"`
	Device   string       `json:"device"`
	Threads  int          `json:"threads"`
	LoadMS   float64      `json:"load_ms"`
	FirstMS  float64      `json:"first_ms"`
	Runs     int          `json:"runs"`
	MedianMS float64      `json:"median_ms"`
	MinMS    float64      `json:"min_ms"`
}

func benchCommand() *cobra.Command {
	f := benchFlags{budget: 2 * time.Second}
	command := &cobra.Command{
		Use:   "bench MODEL --shape NAME=SHAPE...",
		Short: "Time a model",
		Long: `Time loading a model, its first run, which compiles it, and then warm runs.
An input with no file gets random values from 0 to 1.`,
		Example: `  mxnp bench resnet --shape data=1,3,224,224
  mxnp bench model.tar.gz --shape data=32,784 --threads 1 --time 10s --json`,
		RunE: action(f.bench),
	}
	f.register(command)
	command.Flags().Var(parsed{"DURATION", f.setBudget}, "time", "how long to time warm runs for, as in 500ms or 10s (default 2s)")
	return command
}

func (f *benchFlags) setBudget(text string) (err error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	if f.budget, err = time.ParseDuration(text); err != nil || f.budget < 0 {
		return errors.New("give a duration, as in 500ms or 10s")
	}
	return nil
}

func (f *benchFlags) bench(ctx context.Context, j *job) error {
	l, err := f.load(ctx, j, true)
	if err != nil {
		return err
	}
	report := benchReport{Inputs: []portReport{}, Device: f.device.name(), Threads: runtime.GOMAXPROCS(0), LoadMS: milliseconds(l.opening)}
	for _, port := range l.Inputs() {
		report.Inputs = append(report.Inputs, reportArray(port.Name, face.Value(l.inputs[port.Name])))
	}

	j.progress.start("timing")
	warmUp, err := f.timeRuns(ctx, l, 2, f.budget/warmUpShare)
	if err != nil {
		return err
	}
	times, err := f.timeRuns(ctx, l, minRuns, f.budget)
	if err != nil {
		return err
	}
	slices.Sort(times)
	report.FirstMS, report.Runs, report.MinMS = milliseconds(warmUp[0]), len(times), milliseconds(times[0])
	report.MedianMS = milliseconds((times[(len(times)-1)/2] + times[len(times)/2]) / 2)
	if f.model.json {
		return printJSON(&j.out, report)
	}
	report.print(&j.out)
	return nil
}

// timeRuns runs l at least count times, and until the budget is spent.
func (f *benchFlags) timeRuns(ctx context.Context, l *loaded, count int, budget time.Duration) (times []time.Duration, err error) {
	for end := time.Now().Add(budget); len(times) < count || len(times) < maxRuns && time.Now().Before(end); {
		start := time.Now()
		outputs, err := l.run(ctx)
		if err == nil {
			err = f.device.wait()
		}
		if err != nil {
			return nil, err
		}
		times = append(times, time.Since(start))
		for _, output := range outputs {
			_ = output.Release() // only ever a gain in speed
		}
	}
	return times, nil
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func (r benchReport) print(w io.Writer) {
	for _, input := range r.Inputs {
		fmt.Fprintln(w, plain(input.Name)+":", input.dtypeText(), input.Shape)
	}
	ms := func(value float64) string { return fmt.Sprintf("%.3f ms", value) }
	printTable(w, [][]string{
		{"device", r.Device},
		{"threads", strconv.Itoa(r.Threads)},
		{"load", ms(r.LoadMS)},
		{"first run", ms(r.FirstMS)},
		{"warm runs", grouped(r.Runs)},
		{"median", ms(r.MedianMS)},
		{"minimum", ms(r.MinMS)},
	})
}
