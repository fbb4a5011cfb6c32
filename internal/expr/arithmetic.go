package expr

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

type operator struct {
	symbol     string
	precedence int
	f          func(a, b float64) float64
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func operatorAt(text string) (operator, bool) {
	for _, op := range []operator{
		{"||", 0, func(a, b float64) float64 { return truth(a != 0 || b != 0) }},
		{"|^", 0, func(a, b float64) float64 { return truth((a != 0) != (b != 0)) }},
		{"&&", 1, func(a, b float64) float64 { return truth(a != 0 && b != 0) }},
		{"==", 2, func(a, b float64) float64 { return truth(a == b) }},
		{"!=", 2, func(a, b float64) float64 { return truth(a != b) }},
		{"<=", 3, func(a, b float64) float64 { return truth(a <= b) }},
		{">=", 3, func(a, b float64) float64 { return truth(a >= b) }},
		{"<", 3, func(a, b float64) float64 { return truth(a < b) }},
		{">", 3, func(a, b float64) float64 { return truth(a > b) }},
		{"+", 4, func(a, b float64) float64 { return a + b }},
		{"-", 4, func(a, b float64) float64 { return a - b }},
		{"*", 5, func(a, b float64) float64 { return a * b }},
		{"/", 5, func(a, b float64) float64 { return a / b }},
		{"%", 5, math.Mod},
		{"^", 6, power},
	} {
		if strings.HasPrefix(text, op.symbol) {
			return op, true
		}
	}
	return operator{}, false
}

func (op operator) combine(a, b Value) (Value, error) {
	if a.text != "" && b.text != "" && (op.symbol == "==" || op.symbol == "!=") {
		return Value{Number: truth((a.text == b.text) == (op.symbol == "=="))}, nil
	}
	return apply(op.symbol, func(x []float64) float64 { return op.f(x[0], x[1]) }, a, b)
}

// apply refuses a single result that is not finite. Whoever uses per-atom results checks those.
func apply(name string, f func(x []float64) float64, args ...Value) (Value, error) {
	numbers := make([]float64, len(args))
	for k, arg := range args {
		if numbers[k] = arg.Number; arg.text != "" {
			return Value{}, fmt.Errorf("%s cannot be applied to the word %q", name, arg.text)
		}
	}
	if !slices.ContainsFunc(args, func(v Value) bool { return v.PerAtom != nil }) {
		result := f(numbers)
		if math.IsNaN(result) || math.IsInf(result, 0) {
			return Value{}, fmt.Errorf("%s has no finite value for %v", name, numbers)
		}
		return Value{Number: result}, nil
	}
	return Value{PerAtom: func(i int) float64 {
		var x [3]float64
		for k, arg := range args {
			if x[k] = arg.Number; arg.PerAtom != nil {
				x[k] = arg.PerAtom(i)
			}
		}
		return f(x[:])
	}}, nil
}

func mathFunction(name string) (f func(x []float64) float64, arguments int) {
	if unary, ok := map[string]func(float64) float64{
		"sqrt": math.Sqrt, "exp": math.Exp, "ln": math.Log, "log": log10, "abs": math.Abs,
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"ceil": math.Ceil, "floor": math.Floor, "round": math.Round,
		"sign": func(x float64) float64 { return 1 - 2*truth(x < 0) },
	}[name]; ok {
		return func(x []float64) float64 { return unary(x[0]) }, 1
	}
	switch name {
	case "atan2":
		return func(x []float64) float64 { return math.Atan2(x[0], x[1]) }, 2
	case "ternary":
		return func(x []float64) float64 { return x[2-int(truth(x[0] != 0))] }, 3
	}
	return nil, 0
}
