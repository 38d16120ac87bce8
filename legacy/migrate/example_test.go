package migrate_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/mxnp/mxnp/legacy"
	"github.com/mxnp/mxnp/legacy/migrate"
	"github.com/mxnp/mxnp/np"
)

// Crossing over shares the data.
func ExampleToNP() {
	a := legacy.Ones(context.Background(), []int{3})
	y := migrate.ToNP(a)
	fmt.Println(np.Set(y, 7, np.I(0)))
	fmt.Println(a)
	a = migrate.ToLegacy(y.At(np.Span(0, 2)))
	fmt.Println(legacy.Sum(a))
	// Output:
	// <nil>
	// [7. 1. 1.]
	// <NDArray float32(3,)>
	// [8.]
	// <NDArray float32(1,)>
}

func ExampleConvert() {
	dir, err := os.MkdirTemp("", "weights")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	out := filepath.Join(dir, "shapes.npz")
	fmt.Println(migrate.Convert(context.Background(), "../../docs/examples/shapes/shapes-0000.params", out))
	arrays, err := np.LoadZ(out)
	fmt.Println(arrays["arg:conv1_weight"].Shape(), err)
	// Output:
	// <nil>
	// (12, 3, 3, 3) <nil>
}

func ExampleAudit() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "model")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	g, _ := legacy.Group(legacy.Reshape(legacy.Var(ctx, "data"), []int{0, -1}).Named("flat"))
	_ = legacy.SaveCheckpoint(ctx, filepath.Join(dir, "net"), 0, g, nil)

	model, _ := legacy.Open(ctx, dir)
	findings, err := migrate.Audit(model, map[string][]int{"data": {1, 3, 32, 32}})
	for _, finding := range findings {
		fmt.Println(finding.Now, "->", finding.Rewrite)
	}
	fmt.Println(err)
	// Output:
	// the 0 in (0, -1) keeps the input's size -> np.Reshape(x, []int{np.Unknown, -1})
	// <nil>
}

func ExampleGenerate() {
	ctx := context.Background()
	model, err := legacy.Open(ctx, "../../docs/examples/shapes")
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "app")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	_, err = migrate.Generate(ctx, model, filepath.Join(dir, "classifier"), map[string][]int{"data": {2, 3, 32, 32}})
	files, _ := os.ReadDir(filepath.Join(dir, "classifier"))
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".go" {
			fmt.Println(file.Name())
		}
	}
	fmt.Println(err)
	// Output:
	// model.go
	// model_test.go
	// weights.go
	// <nil>
}
