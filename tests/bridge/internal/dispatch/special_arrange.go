package dispatch

// Go spells these with another name, or as two functions.
func init() {
	special["array"] = func(c Call) (any, error) {
		c.Name = "array_of"
		return c.Plain()
	}
	special["linspace"] = renamedIf("retstep", "linspace_and_step")
	special["indices"] = renamedIf("sparse", "sparse_indices")
	for _, name := range []string{"atleast_1d", "atleast_2d", "atleast_3d"} {
		special[name] = eachArgument
	}
}

func renamedIf(keyword, name string) func(Call) (any, error) {
	return func(c Call) (any, error) {
		if c.Take(keyword) == true {
			c.Name = name
		}
		return c.Plain()
	}
}

func eachArgument(c Call) (any, error) {
	if len(c.Args) == 1 {
		return c.Plain()
	}
	results := make(Tuple, len(c.Args))
	for i, arg := range c.Args {
		var err error
		if results[i], err = c.To(c.Name, arg).Plain(); err != nil {
			return nil, err
		}
	}
	return results, nil
}
