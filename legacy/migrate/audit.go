package migrate

import (
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/internal/audit"
	"github.com/mxnp/mxnp/legacy/internal/graph"
	"github.com/mxnp/mxnp/legacy/internal/operator"
	"github.com/mxnp/mxnp/shapeflags"
)

// Audit lists the nodes of a model whose results would differ if its file were read in the other
// np_shape mode, or if they were rewritten with np. Shapes may be nil, but without its inputs' shapes
// the audit sees only what attributes and dtypes show. For Go code, see [shapeflags.WithAudit].
func Audit(model *legacy.Model, shapes map[string][]int) ([]shapeflags.Finding, error) {
	d, err := model.Describe(shapes)
	if err != nil {
		return nil, err
	}
	given := map[string]operator.Port{}
	for name, w := range model.Params() {
		given[name] = operator.PortOf(face.Value(w))
	}
	for _, p := range d.Inputs {
		given[p.Name] = operator.Port{DType: p.DType, Shape: p.Shape}
	}
	var found shapeflags.Audit
	err = audit.Graph(&found, graph.Of(model.Graph().Outputs()).WithoutLabels(), given)
	return found.Findings(), err
}
