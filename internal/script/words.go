package script

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lmp-go/lmp-go/internal/io/files"
	"github.com/lmp-go/lmp-go/internal/script/cformat"
)

// quoted returns the length of the quotation that starts text, or 0 if none does, and its marks.
func quoted(text string) (length int, marks string, err error) {
	for _, marks := range []string{`"""`, `"`, `'`} {
		if rest, ok := strings.CutPrefix(text, marks); ok {
			end := strings.Index(rest, marks)
			if end < 0 {
				return 0, "", fmt.Errorf("a %s quote is not closed", marks)
			}
			return end + 2*len(marks), marks, nil
		}
	}
	return 0, "", nil
}

// stripComment cuts the line at the first # outside quotes.
func stripComment(line string) (string, error) {
	for at := 0; at < len(line); at++ {
		if line[at] == '#' {
			return line[:at], nil
		}
		length, _, err := quoted(line[at:])
		if err != nil {
			return "", err
		}
		at += max(0, length-1)
	}
	return line, nil
}

// split cuts a line into words, and removes the quotes around any.
func split(line string) (words []string, err error) {
	for {
		line = strings.TrimLeftFunc(line, unicode.IsSpace)
		if line == "" {
			return words, nil
		}
		end, marks, err := quoted(line)
		if err != nil {
			return nil, err
		}
		next, _ := utf8.DecodeRuneInString(line[end:])
		if end > 0 && end < len(line) && !unicode.IsSpace(next) {
			return nil, errors.New("a closing quote must be followed by a space")
		} else if end == 0 && strings.ContainsRune("“”‘’„", next) {
			return nil, fmt.Errorf("the typographic quote %c is not a quote; type a plain \" or '", next)
		}
		if end == 0 {
			end = strings.IndexFunc(line, unicode.IsSpace)
			if end < 0 {
				end = len(line)
			}
		}
		words, line = append(words, line[len(marks):end-len(marks)]), line[end:]
	}
}

// Substitute replaces $x, ${name} and $(formula) outside quotes.
func (v *Variables) Substitute(text string) (string, error) {
	return v.SubstituteWith(text, func(_, value string) string { return value })
}

// SubstituteWith lets a function choose what stands for each reference, given its value.
func (v *Variables) SubstituteWith(text string, choose func(reference, value string) string) (string, error) {
	const mostSubstitutions = 10_000 // a value may itself hold a $
	for at, count := 0, 0; at < len(text); {
		if length, _, _ := quoted(text[at:]); length > 0 {
			at += length
			continue
		}
		if text[at] != '$' {
			at++
			continue
		}
		value, length, err := v.reference(text[at+1:])
		if err != nil {
			return "", err
		}
		text = text[:at] + choose(text[at:at+1+length], value) + text[at+1+length:]
		count++
		if count > mostSubstitutions {
			return "", errors.New("substitution does not end; does a variable refer to itself?")
		} else if len(text) > files.LongestLine {
			return "", fmt.Errorf("with its variables replaced, the line is longer than the limit of %d bytes",
				files.LongestLine)
		}
	}
	return text, nil
}

// reference evaluates what follows a $, and returns its length.
func (v *Variables) reference(text string) (value string, length int, err error) {
	switch {
	case text == "":
		return "", 0, errors.New("a $ ends the line")
	case text[0] == '{':
		name, _, closed := strings.Cut(text[1:], "}")
		if !closed {
			return "", 0, errors.New("a ${ is not closed")
		}
		value, err = v.Text(name)
		return value, len(name) + 2, err
	case text[0] == '(':
		for depth := 0; length < len(text); length++ {
			switch text[length] {
			case '(':
				depth++
			case ')':
				depth--
				if depth == 0 {
					value, err = v.immediate(text[1:length])
					return value, length + 1, err
				}
			}
		}
		return "", 0, errors.New("a $( is not closed")
	}
	value, err = v.Text(text[:1])
	return value, 1, err
}

func (v *Variables) immediate(formula string) (string, error) {
	layout := "%.20g"
	if at := strings.LastIndex(formula, ":%"); at >= 0 {
		formula, layout = formula[:at], formula[at+1:]
	}
	format, err := cformat.ParseFloat(layout)
	if err != nil {
		return "", err
	}
	value, err := v.scalar(formula)
	return string(format.AppendFloat(nil, value)), err
}
