package files

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// LongestLine is the limit, in bytes, for scripts and data files.
const LongestLine = 1 << 20

// Lines reads text line by line, whatever its line ends and byte-order mark.
type Lines struct{ *bufio.Scanner }

// NewLines wraps a reader.
func NewLines(r io.Reader) Lines {
	scanner := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, LongestLine)
	return Lines{scanner}
}

// Err is the reason that Scan stopped, or nil at the end of the text.
func (l Lines) Err() error {
	if errors.Is(l.Scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("the line is longer than the limit of %d bytes", LongestLine)
	}
	return l.Scanner.Err()
}
