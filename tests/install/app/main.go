// App is the user's program in tests/install/run. It runs the README's model, in the folder that it
// is given, and prints whether the scores are MXNet's.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/migrate"
	"github.com/mxnp/mxnp/np"
	"github.com/mxnp/mxnp/np/interop/gorgonia"
)

func main() {
	ctx, folder := context.Background(), os.Args[1]
	model, err := legacy.Open(ctx, folder)
	check(err)
	pictures := np.AsType(np.Load(filepath.Join(folder, "pictures.npy")), np.Float32)
	outputs, err := model.Run(ctx, map[string]legacy.NDArray{"data": migrate.ToLegacy(pictures)})
	check(err)
	// Gorgonia panics at start unless our go.mod raises the version of one of its dependencies for users too.
	scores, err := gorgonia.ToTensor(migrate.ToNP(outputs[0]))
	check(err)
	fmt.Println(np.AllClose(gorgonia.FromTensor(scores), np.Load(filepath.Join(folder, "scores.npy")), np.WithATol(1e-5)))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
