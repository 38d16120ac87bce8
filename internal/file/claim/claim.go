// Package claim bounds how much more data a file may stand for than it holds, so that a small one
// cannot take the machine's memory.
package claim

import (
	"math"

	"github.com/mxnp/mxnp/core"
)

// Masks and one-hot tables shrink tenfold to a few hundredfold. Only blanks go much further, and
// the share of the limit for one array, 512 MiB by default, is for those.
const (
	ratio = 100
	share = 32
)

// Limit returns how many bytes of arrays a file of this size may expand to.
func Limit(size int64) int64 {
	most := int64(core.SetByteLimit(-1))
	return min(most/share+ratio*min(size, math.MaxInt64/2/ratio), most)
}
