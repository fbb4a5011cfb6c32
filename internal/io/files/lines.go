package files

import (
	"bufio"
	"bytes"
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
	scanner.Split(scanLines)
	return Lines{scanner}
}

// scanLines also ends a line at a lone CR, or a script with those would be one long comment.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	if end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// Scan gives no part of a line that a failure has cut short.
func (l Lines) Scan() bool { return l.Scanner.Scan() && l.Scanner.Err() == nil }

// Err is the reason that Scan stopped, or nil at the end of the text.
func (l Lines) Err() error {
	if errors.Is(l.Scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("the line is longer than the limit of %d bytes", LongestLine)
	}
	return l.Scanner.Err()
}
