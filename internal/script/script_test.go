package script

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/lmp-go/lmp-go/internal/io/files"
	"github.com/lmp-go/lmp-go/internal/script/formula"
)

type variablesOnly struct{ *Variables }

func (v variablesOnly) Lookup(name string, _ []int64) (formula.Value, error) {
	return v.Value(strings.TrimPrefix(name, "v_"))
}

func (variablesOnly) Call(string, []string) (formula.Value, error) {
	return formula.Value{}, errors.ErrUnsupported
}

// said returns the words of each say command, joined by | and ;.
func said(text string) (string, error) {
	var lines []string
	in := &Interpreter{Echo: func(string) {}}
	in.Open = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	in.Variables.Names, in.Variables.Disk = variablesOnly{&in.Variables}, &files.Disk{}
	commands := 0
	in.Execute = func(w []string) error {
		commands++
		if commands > 100 || len(w) < map[string]int{"variable": 3, "jump": 3, "include": 2}[w[0]] {
			return errors.New("too many commands, or too few words")
		}
		switch w[0] {
		case "variable":
			return in.Variables.Define(w[1], w[2], w[3:])
		case "next":
			return in.Next(w[1:])
		case "jump":
			return in.Jump(w[1], w[2])
		case "include":
			return in.RunFile(w[1])
		case "say":
			lines = append(lines, strings.Join(w[1:], "|"))
		}
		return nil
	}
	err := in.Run("in", strings.NewReader(text))
	return strings.Join(lines, ";"), err
}

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"say a\t b # c":                                                           "a|b",
		"\ufeffsay a &  \r\n b\r\n\r\nsay c":                                      "a|b;c",
		`say "a # b" 'c "d"' ""`:                                                  `a # b|c "d"|`,
		"say \"\"\"a\nb\"\"\" # it's a comment":                                   "a\nb",
		"variable x index 3\nsay $x${x} '$x'":                                     "33|$x",
		"say $(-2^2) $(3-2^2) $(2^3^2) $(-7%4)":                                   "4|-1|64|-3",
		"say $(2*7%4) $(1<2&&!0) $(log(1000))":                                    "2|1|3",
		"say $(0.1) $(PI:%.3f) $(atan2(1,1)*4/PI)":                                "0.10000000000000000555|3.142|1",
		"variable a equal 1/3\nsay $a":                                            "0.333333333333333",
		"variable i loop 9 10 pad\nlabel a\nsay $i\nnext i\njump SELF a\nsay end": "09;10;end",
	} {
		if got, err := said(text); got != want || err != nil {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"\n\nsay 'a":                               "in:3: a ' quote is not closed",
		"say &\n a\nsay ${b}":                      `in:3: variable "b" is not defined`,
		"say “a”":                                  "in:1: the typographic quote",
		"say $(1/0)":                               "no finite value",
		"say $(2 3)":                               "unexpected",
		"variable a equal v_a\nsay $a":             "refers to itself",
		"variable a index '$a'\nsay $a":            "does not end",
		"include itself":                           "limit of 64",
		"jump SELF nowhere":                        `without the label "nowhere"`,
		"say $(" + strings.Repeat("-", 999) + "1)": "limit of 200",
		"say $(−1)":                                "typographic dash",
		"say $(2*“3”)":                             "typographic quote",
		"say $(1,5)":                               "decimal point",
		"\n" + strings.Repeat("x&\n", 1<<20+1):     "in:2: the continued line is longer",
		`say """` + strings.Repeat("\n", 1<<20):    "in:1: the continued line is longer",
		"variable a string " + strings.Repeat("x", 1<<19) + "\nsay $a$a": "in:2: with its variables replaced",
		strings.Repeat("x", 2<<20):                                       "in:1: the line is longer",
	} {
		if _, err := said(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v; want %q", text, err, want)
		}
	}
}

func TestNumbersAreStrict(t *testing.T) {
	for word, cause := range map[string]string{"1,5": "decimal point", "−1": "typographic",
		"nan": "", "0x10": "", "1_0": "", "1e999": "", "": ""} {
		if _, err := Float(word); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v", word, err)
		}
	}
}
