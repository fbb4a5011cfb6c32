// Package cformat prints numbers with the C formats that scripts give.
package cformat

import (
	"fmt"
	"regexp"
	"strconv"
)

// Format is one conversion, with any text around it.
type Format struct {
	layout    string // for package fmt
	verb      byte
	precision int
	plain     bool // no text, flags or width
}

// Parse checks that text has exactly one conversion.
func Parse(text string) (Format, error) {
	const around, conversion = `((?:[^%]|%%)*)`, `%([-+ #0]*\d{0,3})(\.\d{0,3})?l{0,2}([diueEfFgGs])`
	m := regexp.MustCompile("^" + around + conversion + around + "$").FindStringSubmatch(text)
	if m == nil {
		return Format{}, fmt.Errorf("%q is not a format with one conversion, such as %%g or %%d", text)
	}
	f := Format{verb: m[4][0], precision: 6, plain: m[1]+m[2]+m[5] == ""}
	if f.verb == 'i' || f.verb == 'u' {
		f.verb = 'd'
	}
	if m[3] != "" {
		f.precision, _ = strconv.Atoi("0" + m[3][1:])
	}
	if f.IsFloat() {
		m[3] = "." + strconv.Itoa(f.precision) // C's default, where Go's is the shortest
	}
	f.plain = f.plain && f.verb != 'F' && (f.IsFloat() || m[3] == "")
	f.layout = m[1] + "%" + m[2] + m[3] + string(f.verb) + m[5]
	return f, nil
}

// ParseFloat is Parse for a format that must take a real number.
func ParseFloat(text string) (Format, error) {
	f, err := Parse(text)
	if err == nil && !f.IsFloat() {
		err = fmt.Errorf("the format %q is not for a floating-point number", text)
	}
	return f, err
}

// Must is Parse for a constant.
func Must(text string) Format {
	f, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return f
}

// Shortest prints the fewest digits that read back exactly.
func Shortest() Format { return Format{verb: 'g', precision: -1, plain: true} }

// Exact prints the same digits, with an exponent only below 1e-4 and from 1e16 on.
func Exact(v float64) string {
	if size := max(v, -v); v == 0 || size >= 1e-4 && size < 1e16 {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'e', -1, 64)
}

// IsInt reports whether the conversion takes an integer.
func (f Format) IsInt() bool { return f.verb == 'd' }

// IsText reports whether the conversion takes a string.
func (f Format) IsText() bool { return f.verb == 's' }

// IsFloat reports whether the conversion takes a real number.
func (f Format) IsFloat() bool { return !f.IsInt() && !f.IsText() }

// AppendFloat needs a format that IsFloat.
func (f *Format) AppendFloat(to []byte, v float64) []byte {
	if f.plain {
		return strconv.AppendFloat(to, v, f.verb, f.precision, 64)
	}
	return fmt.Appendf(to, f.layout, v)
}

// AppendInt needs a format that IsInt.
func (f *Format) AppendInt(to []byte, v int64) []byte {
	if f.plain {
		return strconv.AppendInt(to, v, 10)
	}
	return fmt.Appendf(to, f.layout, v)
}

// AppendText needs a format that IsText.
func (f *Format) AppendText(to []byte, text string) []byte {
	if f.plain {
		return append(to, text...)
	}
	return fmt.Appendf(to, f.layout, text)
}
