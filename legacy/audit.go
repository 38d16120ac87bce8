package legacy

import (
	"context"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/internal/numpy/index"
	"github.com/mxnp/mxnp/legacy/internal/audit"
	"github.com/mxnp/mxnp/shapeflags"
)

// Adopt returns x, an array from outside a scope of [shapeflags.WithAudit], as one that reports to it.
func Adopt(ctx context.Context, x NDArray) NDArray { return face.Audited(shapeflags.AuditFrom(ctx), x) }

// results wraps what was computed from inputs, and passes their audit on.
func results(ctx context.Context, inputs []NDArray, values []core.Value) []NDArray {
	return face.AllAudited(face.AuditOf(ctx, inputs...), face.WrapAll[NDArray](values))
}

func report(to *shapeflags.Audit, findings ...shapeflags.Finding) {
	for _, f := range findings {
		face.Report(to, f)
	}
}

func auditIndexing(ctx context.Context, x NDArray, indices []Index) {
	to, mode := face.AuditOf(ctx, x), shapeflags.From(ctx)
	if to == nil || x.IsSymbol() {
		return
	}
	auditPositions(to, indices)
	v := x.value()
	now, other := index.GetMXNet(v, indices, mode == shapeflags.NumPy), index.GetMXNet(v, indices, mode != shapeflags.NumPy)
	switch numPy := index.Get(v, indices); {
	case now.Err() != nil || numPy.Err() != nil:
	case now.Rank() != other.Rank():
		f := audit.Switched(mode, "(1,) against ()", face.Outcome(now), face.Outcome(other))
		f.Rewrite = "read it with legacy.AsScalar, which takes either"
		report(to, f)
	case now.Rank() != numPy.Rank():
		report(to, shapeflags.Finding{Topic: "(1,) against ()", Now: face.Outcome(now), Then: face.Outcome(numPy), Rewrite: "np.Reshape(y, []int{1})"})
	case core.MayShareMemory(v, numPy) && !core.MayShareMemory(v, now):
		report(to, audit.CopyForView)
	}
}

func auditPositions(to *shapeflags.Audit, indices []Index) {
	if positions := index.FloatArray(indices); to != nil && !positions.IsAbsent() {
		report(to, shapeflags.Finding{Topic: "float indices", Now: positions.String() + " names positions, even if it is a comparison's result",
			Then: "floats cannot index, and a comparison's result is a mask", Rewrite: "np.By(np.AsType(positions, np.Int64))"})
	}
}

func auditSaving(ctx context.Context) {
	if to, mode := shapeflags.AuditFrom(ctx), shapeflags.From(ctx); to != nil {
		const loads = "MXNet loads the file only with "
		report(to, audit.Switched(mode, "a file's format", loads+mode.String(), loads+mode.Other().String()))
	}
}
