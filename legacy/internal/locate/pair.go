package locate

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mxnp/mxnp/core"
	"github.com/mxnp/mxnp/internal/file/sniff"
)

const (
	symbolExtension = ".json"
	paramsExtension = ".params"
	symbolSuffix    = "-symbol"

	howToChoose = "name the symbol and the parameters of one, or its prefix and epoch, as in net-0003"
	maxListed   = 12
)

// A candidate is a file that may be part of a checkpoint.
type candidate struct {
	name string
	open func() (*File, error)
}

// isCandidate goes by the name. Hidden files, such as macOS's ._ copies, are not.
func isCandidate(name string) bool {
	c := candidate{name: name}
	return (c.is(symbolExtension) || c.is(paramsExtension)) && !strings.HasPrefix(filepath.Base(name), ".")
}

func (c candidate) is(extension string) bool {
	return strings.EqualFold(filepath.Ext(c.name), extension)
}

// stem is dir/net for dir/net-symbol.json and dir/net.json, and dir/net-0003 for dir/net-0003.params.
func (c candidate) stem() string {
	stem := strings.TrimSuffix(c.name, filepath.Ext(c.name))
	if end := len(stem) - len(symbolSuffix); end >= 0 && strings.EqualFold(stem[end:], symbolSuffix) {
		return stem[:end]
	}
	return stem
}

// epochless is dir/net for dir/net-0003.params.
func (c candidate) epochless() string {
	stem := c.stem()
	if prefix, ok := strings.CutSuffix(strings.TrimRight(stem, "0123456789"), "-"); ok {
		return prefix
	}
	return stem
}

func (c candidate) belongsTo(symbol candidate) bool {
	return c.epochless() == symbol.stem() || c.stem() == symbol.stem()
}

// isSymbol tells a symbol from the signatures and settings that lie beside it. It passes on a file
// that stands in for one, such as a Git LFS pointer, for the reader to name.
func (c candidate) isSymbol() bool {
	if !c.is(symbolExtension) {
		return false
	}
	name := strings.ToLower(filepath.Base(c.name))
	if strings.HasSuffix(name, "symbol.json") || name == "model.json" {
		return true
	}
	file, err := c.open()
	defer file.close()
	return err == nil && sniff.File(file) == sniff.Symbol
}

type listing []candidate

// A pair's params has no name if the symbol stands alone.
type pair struct{ symbol, params candidate }

// pairsOf pairs symbol with each file whose name matches.
func (l listing) pairsOf(symbol candidate) []pair {
	return l.pairsWhere(symbol, func(params candidate) bool { return params.belongsTo(symbol) })
}

func (l listing) pairsWhere(symbol candidate, matches func(params candidate) bool) (pairs []pair) {
	for _, file := range l {
		if file.is(paramsExtension) && matches(file) {
			pairs = append(pairs, pair{symbol, file})
		}
	}
	if pairs == nil {
		return []pair{{symbol: symbol}}
	}
	return pairs
}

// allPairs lists the checkpoints of a folder or archive, stopping once there are too many to show.
func (l listing) allPairs() (pairs []pair) {
	for _, file := range l {
		if len(pairs) <= maxListed && file.isSymbol() {
			pairs = append(pairs, l.pairsOf(file)...)
		}
	}
	if len(pairs) == 1 && pairs[0].params.name == "" { // the only symbol needs no matching name
		return l.pairsWhere(pairs[0].symbol, func(candidate) bool { return true })
	}
	return pairs
}

// choose opens the only pair.
func choose(pairs []pair, remedy string) (*Checkpoint, error) {
	if len(pairs) == 0 {
		return nil, core.Errorf(fs.ErrNotExist, "it holds no MXNet symbol, such as net-symbol.json")
	}
	if len(pairs) > 1 {
		return nil, core.Errorf(core.ErrArgument, "there are several checkpoints; %s:%s", remedy, list(pairs))
	}
	var c Checkpoint
	var err error
	if c.Symbol, err = pairs[0].symbol.open(); err == nil && pairs[0].params.name != "" {
		c.Params, err = pairs[0].params.open()
	}
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return &c, nil
}

func list(pairs []pair) string {
	var lines []string
	for _, p := range pairs {
		lines = append(lines, strings.TrimRight(fmt.Sprintf("\n  %s %s", p.symbol.name, p.params.name), " "))
	}
	slices.Sort(lines)
	if len(lines) > maxListed { // keep the last epoch in view
		lines = slices.Replace(lines, maxListed-2, len(lines)-1, "\n  ...")
	}
	return strings.Join(lines, "")
}
