package kernels

import "github.com/mxnp/mxnp/kernels/internal/pool"

// Task is work in numbered parts, for [Share]. It will gain no methods.
type Task interface {
	// Do does one part. Other parts may be running on other goroutines.
	Do(part int)
}

// Share calls task.Do once for each part below parts, on the workers that the kernels use, and returns
// when all are done. The parts should be of about equal work, and must not wait for each other.
//
// It suits many small calls of kernels, such as one for each item of a batch, where goroutines of the
// caller's own would compete with the workers. The cores take whole parts as long as each gets as many;
// the rest run in turn, and their kernels are shared.
func Share(parts int, task Task) {
	whole := parts - parts%pool.Workers()
	pool.Run(whole, task)
	for part := whole; part < parts; part++ {
		task.Do(part)
	}
}
