package cformat

import "testing"

func TestPrintsAsCDoes(t *testing.T) {
	for _, c := range []struct {
		layout string
		value  float64
		want   string
	}{
		{"%g", 1234567, "1.23457e+06"}, {"%g", 100000, "100000"}, {"%.8g", 1e6, "1000000"}, {"%g", 1e-5, "1e-05"},
		{"%10g", 1.0 / 3, "  0.333333"}, {"% -6.2lf|", 1, " 1.00 |"}, {"%e", 1, "1.000000e+00"}, {"%.f%%", 2.7, "3%"},
	} {
		if f := Must(c.layout); string(f.AppendFloat(nil, c.value)) != c.want {
			t.Errorf("%s of %v is %q, want %q", c.layout, c.value, f.AppendFloat(nil, c.value), c.want)
		}
	}
	for _, layout := range []string{"", "%", "%g %g", "%n", "%*d", "%99999999d"} {
		if _, err := Parse(layout); err == nil {
			t.Errorf("%q was accepted", layout)
		}
	}
}
