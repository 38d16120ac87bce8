package dispatch

import (
	"slices"

	"github.com/mxnp/mxnp/np"
)

func init() {
	special["gradient"] = func(c Call) (any, error) {
		c.Keywords["spacing"] = alike(Tuple(c.Args[1:]))
		return c.To(c.Name, c.Args[0]).Plain()
	}
	special["polyint"] = func(c Call) (any, error) {
		c.Keywords["constants"] = c.Take("k")
		return c.Plain()
	}
	special["histogram2d"], special["histogramdd"] = jointHistogram, jointHistogram
	for _, window := range []string{"bartlett", "blackman", "hamming", "hanning", "kaiser"} {
		special[window] = func(c Call) (any, error) {
			if length, ok := c.Args[0].(float64); ok && length == float64(int(length)) {
				c.Args[0] = int(length)
			}
			return c.Plain()
		}
	}
	special["average"] = renamedIf("returned", "average_and_weight")
	special["intersect1d"] = renamedIf("return_indices", "intersect1d_and_indices")
	special["polyfit"], special["unique"] = polyFit, unique
	named("unique_counts", "values", "counts")
	named("unique_inverse", "values", "inverse_indices")
	named("unique_all", "values", "indices", "inverse_indices", "counts")
}

// polyFit calls the function that gives the results which the keywords ask for.
func polyFit(c Call) (any, error) {
	switch full, cov := c.Take("full"), c.Take("cov"); {
	case full == true:
		c.Name = "polyfit_full"
	case cov == true || cov == "unscaled":
		c.Name, c.Keywords["unscaled"] = "polyfit_and_cov", cov == "unscaled"
	}
	return c.Plain()
}

// unique picks from the results of UniqueAll those that the keywords ask for.
func unique(c Call) (any, error) {
	wanted := []int{0}
	for i, keyword := range []string{"return_index", "return_inverse", "return_counts"} {
		if c.Take(keyword) == true {
			wanted = append(wanted, i+1)
		}
	}
	if len(wanted) == 1 {
		return c.Plain()
	}
	c.Name, c.Keywords["equal_nan"] = "unique_all", c.Take("equal_nan") != false
	all, err := c.Plain()
	if err != nil {
		return nil, err
	}
	var picked Tuple
	for _, i := range wanted {
		picked = append(picked, all.(Tuple)[i])
	}
	return picked, nil
}

// named gives a function's results the fields of NumPy's named tuple.
func named(function string, fields ...string) {
	special[function] = func(c Call) (any, error) {
		result, err := c.Plain()
		if err != nil {
			return nil, err
		}
		record := Record{Values: result.(Tuple)}
		for _, field := range fields {
			record.Names = append(record.Names, Key(field))
		}
		return record, nil
	}
}

// jointHistogram spreads the range, and bins that NumPy reads as one entry for each coordinate.
func jointHistogram(c Call) (any, error) {
	if pairs, ok := sequence(c.Take("range")); ok {
		var bounds Tuple
		for _, pair := range pairs {
			items, _ := sequence(pair)
			bounds = slices.Concat(bounds, items)
		}
		c.Keywords["range"] = bounds
	}
	bins := c.Take("bins")
	if a, ok := bins.(np.Array); ok && a.NDim() > 0 && (c.Name == "histogramdd" || a.Shape()[0] == 2) {
		bins, _ = toPlain(a, true)
	}
	c.Keywords["bins"] = alike(bins)
	return c.Plain()
}

// alike makes arrays of all the items of a sequence that has any, as Go's options take one type.
func alike(v any) any {
	items, _ := sequence(v)
	if !slices.ContainsFunc(items, func(item any) bool { _, ok := item.(np.Array); return ok }) {
		return v
	}
	arrays := make(Tuple, len(items))
	for i, item := range items {
		arrays[i], _ = toArray(item)
	}
	return arrays
}
