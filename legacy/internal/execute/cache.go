package execute

import (
	"encoding/binary"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/recent"
)

func cacheKey(names []string, inputs []core.Value) string {
	key := make([]byte, 0, 128)
	for i, x := range inputs {
		key = append(binary.AppendUvarint(key, uint64(len(names[i]))), names[i]...)
		key = recent.AppendSignature(key, x)
	}
	return string(key)
}
