package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mxnp/mxnp/core"
)

// parsed makes a flag of a function, so that a bad value is bad usage before any work starts.
type parsed struct {
	placeholder string
	parse       func(string) error
}

func (p parsed) Type() string          { return p.placeholder }
func (p parsed) Set(text string) error { return p.parse(text) }
func (p parsed) String() string        { return "" }

// named is NAME=VALUE. The name is empty if it was left out.
type named[T any] struct {
	name  string
	value T
}

// namedFlag takes one value for each name.
func namedFlag[T any](list *[]named[T], placeholder string, parse func(string) (T, error)) parsed {
	return parsed{"NAME=" + placeholder, func(text string) error {
		name, rest, found := strings.Cut(text, "=")
		if !found {
			name, rest = "", text
		}
		for _, earlier := range *list {
			if earlier.name == name {
				return errors.New("give each input once, by its name")
			}
		}
		value, err := parse(rest)
		*list = append(*list, named[T]{name, value})
		return err
	}}
}

// requireOut adds the --out of a command that has nothing to do without it.
func requireOut(command *cobra.Command, path *string, placeholder, meaning string) {
	command.Flags().Var(pathFlag(path, placeholder), "out", meaning)
	command.PreRunE = func(*cobra.Command, []string) error {
		if *path == "" {
			return errors.New("--out is missing: name " + meaning)
		}
		return nil
	}
}

func pathFlag(path *string, placeholder string) parsed {
	return parsed{placeholder, func(text string) (err error) {
		*path, err = parsePath(text)
		return err
	}}
}

func parsePath(text string) (string, error) {
	if text == "" {
		return "", errors.New("the file's name is missing")
	}
	return text, nil
}

// parseShape takes 1,3,8 as well as Python's (1, 3, 8) and 1x3x8. A size of -1 is left open.
func parseShape(text string) ([]int, error) {
	if text == "()" {
		return []int{}, nil
	}
	var shape []int
	for word := range strings.SplitSeq(strings.TrimSuffix(strings.Trim(strings.ReplaceAll(text, "x", ","), "()[] "), ","), ",") {
		size, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || size < -1 {
			return nil, fmt.Errorf("%q is not a size; write a shape as in 1,3,224,224", word)
		}
		shape = append(shape, size)
	}
	if len(shape) > core.MaxRank {
		return nil, fmt.Errorf("a shape has at most %d axes", core.MaxRank)
	}
	return shape, nil
}

func countFlag(count *int, most int) parsed {
	return parsed{"N", func(text string) (err error) {
		if *count, err = strconv.Atoi(text); err != nil || *count < 1 || *count > most {
			return fmt.Errorf("give a whole number from 1 to %d", most)
		}
		return nil
	}}
}

func parseNumber(text string) (float64, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, fmt.Errorf("%q is not a finite number", text)
	}
	return number, nil
}

func parsePositive(text string) (float64, error) {
	number, err := parseNumber(text)
	if err == nil && number <= 0 {
		err = fmt.Errorf("%v is not above 0", number)
	}
	return number, err
}

// channelsFlag takes one number for all of a picture's channels, or one for each.
func channelsFlag(numbers *[]float64, parse func(string) (float64, error)) parsed {
	return parsed{"X[,Y,Z]", func(text string) (err error) {
		words := strings.Split(strings.Trim(text, "()[] "), ",")
		if len(words) != 1 && len(words) != 3 {
			return errors.New("give one number or three, with decimal points")
		}
		*numbers = make([]float64, len(words))
		for i, word := range words {
			if (*numbers)[i], err = parse(word); err != nil {
				return err
			}
		}
		return nil
	}}
}

// sizeFlag refuses 640x480, in which people put the width first and shapes the height.
func sizeFlag(height, width *int) parsed {
	return parsed{"H[,W]", func(text string) error {
		sizes, err := parseShape(text)
		if err != nil || len(sizes) == 0 || len(sizes) > 2 {
			return errors.New("give the side of a square, or height,width")
		}
		*height, *width = sizes[0], sizes[len(sizes)-1]
		if min(*height, *width) < 1 {
			return errors.New("a side is at least 1")
		}
		if *height != *width && strings.Contains(text, "x") {
			return errors.New("either side could be the height; write height,width")
		}
		return nil
	}}
}
