// Package spelling finds the name that a user probably meant.
package spelling

import "strings"

// Nearest returns the known name, other than the word itself, that takes the fewest edits to reach.
func Nearest(word string, known []string) (nearest string, edits int) {
	const longest = 64
	typed := strings.ToLower(word[:min(len(word), longest)])
	for _, name := range known {
		d := distance(typed, strings.ToLower(name))
		if name != word && (nearest == "" || d < edits || d == edits && name < nearest) {
			nearest, edits = name, d
		}
	}
	return nearest, edits
}

// distance counts insertions, deletions, replacements, and swaps of neighbors.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			if i == 0 || j == 0 {
				d[i][j] = i + j
				continue
			}
			d[i][j] = d[i-1][j-1]
			if a[i-1] != b[j-1] {
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				d[i][j] = min(d[i][j], d[i-2][j-2]+1)
			}
		}
	}
	return d[len(a)][len(b)]
}
