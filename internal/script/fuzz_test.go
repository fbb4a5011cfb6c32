package script

import (
	"errors"
	"math"
	"testing"

	"github.com/lmp-go/lmp-go/internal/script/formula"
	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

func FuzzScript(f *testing.F) {
	for _, text := range []string{
		"variable i loop 2 3 pad\nvariable a equal v_i^2\nlabel l\n" +
			"say $i ${a} &\n $(v_a/3:%.2f) # note\nnext i\njump SELF l\n",
		"variable s string 'a b'\nvariable v vector [1,2]*3\nvariable x internal 2\nvariable f format x %5.1f\n" +
			"say \"\"\"$s\n\"\"\" $v $f\r\n",
		"variable n index 1 b\nvariable l file values\nvariable e getenv NONE\n" +
			"say $n $l $e\nnext n l\nvariable n delete\ninclude again",
	} {
		testenv.Seed(text, 100, func(text string) { f.Add(text) })
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := said(text); err != nil && !errors.As(err, new(*Error)) {
			t.Errorf("%v has no file and line", err)
		}
	})
}

// columns are the names of a formula: x is 1.5 for every atom, and any other is 1.5 itself.
type columns struct{ perAtom bool }

func (columns) OnHost() (func(int) float64, error) { return func(int) float64 { return 1.5 }, nil }

func (c columns) Lookup(name string, _ []int64) (formula.Value, error) {
	if c.perAtom && name == "x" {
		return formula.Of(c), nil
	}
	return formula.Value{Number: 1.5}, nil
}

func (columns) Call(string, []string) (formula.Value, error) {
	return formula.Value{}, errors.ErrUnsupported
}

// FuzzFormula also checks that a formula which is compiled for atoms gives what it does for numbers.
func FuzzFormula(f *testing.F) {
	for _, text := range []string{"-x^3*(1.5e-3+sqrt(x))%2/PI", "ternary(x>=1&&!no,atan2(x,c_a[2][1]),ln(3))|^0",
		"[1,2,3]*x", "a==b||2<1"} {
		testenv.Seed(text, 100, func(text string) { f.Add(text) })
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = formula.Condition(text)
		want, err := formula.Evaluate(text, columns{})
		got, atomErr := formula.Evaluate(text, columns{perAtom: true})
		if err != nil || atomErr != nil || want.Vector != nil {
			return
		}
		got, _ = got.ForAtoms().Bind()
		if !(math.Abs(got.PerAtom(0)-want.Number) <= 1e-9*math.Abs(want.Number)) {
			t.Errorf("%q is %v for an atom, and else %v", text, got.PerAtom(0), want.Number)
		}
	})
}
