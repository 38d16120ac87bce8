// Package migrate is for moving from package legacy to package np, all at once or a step at a time.
//
//   - [ToNP] and [ToLegacy] pass arrays between the two without a copy, so a program can use both.
//   - [Audit] lists the nodes of a model that would mean something else with NumPy's rules.
//   - [Generate] writes a model as a Go package that needs only np.
//   - [Convert] rewrites MXNet's files of arrays as NumPy's or as safetensors, and back.
//
// The manual's docs/migration.md takes one checkpoint through these steps.
package migrate

import (
	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/face"
	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/np"
)

// ToNP returns x as an array with NumPy's meaning. The two are one array: they share their data,
// their error and their release. A symbol has no data, and gives a failed array.
func ToNP(x legacy.NDArray) np.Array { return face.Wrap[np.Array](face.Value(x)) }

// ToLegacy returns x as an array with MXNet's meaning, like [ToNP]. A complex array is an error.
func ToLegacy(x np.Array) legacy.NDArray {
	if x.DType().IsComplex() {
		return face.Fail[legacy.NDArray](core.Errorf(core.ErrDType, "%v: MXNet has no complex numbers", face.Value(x)))
	}
	return face.Wrap[legacy.NDArray](face.Value(x))
}
