// Package frozen compares, for tests, what a release offers with a checked-in list that only grows.
package frozen

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Check returns an error if the file at path has a line that is not current, or lacks one that is.
// With update it adds those that it lacks, unless any is gone: a changed line must not pass for a new one.
func Check(path string, current []string, update bool) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	listed := sorted(strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }))
	current = sorted(current)
	gone, added := without(listed, current), without(current, listed)
	if update && gone == nil {
		return os.WriteFile(path, []byte(strings.Join(current, "\n")+"\n"), 0o644)
	}
	return errors.Join(
		report(gone, "-", path+" lists these as released, and they are gone or changed; restore them, since programs depend on them"),
		report(added, "+", path+" lacks these; if they are to stay for good, add them by running this test with -update"))
}

func sorted(lines []string) []string { return slices.Compact(slices.Sorted(slices.Values(lines))) }

func without(lines, sortedOthers []string) (rest []string) {
	for _, line := range lines {
		if _, found := slices.BinarySearch(sortedOthers, line); !found {
			rest = append(rest, line)
		}
	}
	return rest
}

func report(lines []string, sign, advice string) error {
	if lines == nil {
		return nil
	}
	return fmt.Errorf("%s:\n%s %s", advice, sign, strings.Join(lines, "\n"+sign+" "))
}
