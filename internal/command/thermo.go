package command

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lmp-go/lmp-go/internal/cformat"
	"github.com/lmp-go/lmp-go/internal/compute"
	"github.com/lmp-go/lmp-go/internal/output"
	"github.com/lmp-go/lmp-go/internal/quantity"
)

func thermoCommands() []command {
	return []command{
		{"thermo N|v_name", anyTime, setThermoInterval, `Prints a row every N steps, and at the ends of a run.`},
		{"thermo_style one|multi|yaml|custom [KEYWORD]...", afterBox, thermoStyle, `Keywords: 'step elapsed elaplong dt time cpu tpcpu spcpu cpuremain part timeremain atoms temp press pe ke etotal
evdwl ecoul epair ebond eangle edihed eimp emol elong etail enthalpy ecouple econserve vol density lx ly lz
xlo xhi ylo yhi zlo zhi xy xz yz xlat ylat zlat cella cellb cellc cellalpha cellbeta cellgamma
avecx avecy avecz bvecx bvecy bvecz cvecx cvecy cvecz pxx pyy pzz pxy pxz pyz
bonds angles dihedrals impropers fmax fnorm nbuild ndanger', 'c_ID', 'c_ID[k]', 'c_ID[*]', 'c_ID[i][j]', the same with 'f_ID', 'v_name' and 'v_name[k]'.
It resets 'thermo_modify'.`},
		{"thermo_modify KEYWORD VALUES...", anyTime, thermoModify, `'lost error|warn|ignore', 'norm yes|no', 'line one|multi|yaml', 'temp ID', 'press ID', 'every v_name',
'format line|int|float|COLUMN FORMAT', 'format none', 'colname COLUMN NAME', 'colname default'.
'triclinic/general no'. 'flush' and 'warn' have no effect: every row is flushed, and no warning is repeated on each step.`},
	}
}

func interval(a *args, least int64) output.Interval {
	if name, ok := strings.CutPrefix(a.peek(), "v_"); ok {
		a.word()
		return output.Interval{Variable: name}
	}
	return output.Interval{Steps: a.int64Within(least, lastStep)}
}

func setThermoInterval(s *Session, a *args) {
	s.thermoEvery = interval(a, 0)
	s.thermo.Every = s.thermoEvery.Steps
}

func thermoStyle(s *Session, a *args) {
	style := a.choice("one", "multi", "yaml", "custom")
	var keywords []string
	if style == "custom" {
		keywords = must(s.scope.Expand(append([]string{a.word()}, a.until()...)))
	}
	for _, word := range keywords {
		must(s.scope.Global(word))
	}
	s.thermo, s.scope.Thermo = output.NewThermo(style, keywords), quantity.DefaultThermoChoices()
	s.thermo.Every = s.thermoEvery.Steps
}

func thermoModify(s *Session, a *args) {
	t, choices := s.thermo, &s.scope.Thermo
	a.keywords(map[string]func(){
		"lost":  func() { t.Lost = a.choice("error", "warn", "ignore") },
		"line":  func() { t.Layout = a.choice("one", "multi", "yaml") },
		"norm":  func() { choices.Normalize = new(a.flag()) },
		"flush": func() { a.flag() },
		"warn": func() {
			if !slices.ContainsFunc([]string{"ignore", "reset", "default", "always"}, a.accept) {
				a.atLeast(0)
			}
		},
		"triclinic/general": func() { a.choice("no", "off", "false", "0") },
		"every":             func() { setThermoInterval(s, a) },
		"format":            func() { readFormat(a, &t.Formats, t.Keywords) },
		"colname":           func() { readColumnName(a, &t.Formats, t.Keywords) },
		"temp": func() {
			if s.system == nil {
				s.postponed = append(s.postponed, []string{"thermo_modify", "temp", a.word()})
				return
			}
			choices.Temperature = a.word()
			must(s.scope.Temperature(choices.Temperature))
			// As in LAMMPS, the pressure in use takes this temperature too.
			if p := must(quantity.Find[*compute.Pressure](s.scope, choices.Pressure, "a pressure")); p.Temperature != nil {
				p.Temperature = s.temperatureOf(choices.Temperature)
			}
		},
		"press": func() {
			if s.system == nil {
				s.postponed = append(s.postponed, []string{"thermo_modify", "press", a.word()})
				return
			}
			choices.Pressure = a.word()
			must(quantity.Find[*compute.Pressure](s.scope, choices.Pressure, "a pressure"))
		},
	})
}

// readColumns reads a column's keyword, its number from either end, or a range. It counts from 0.
func readColumns(a *args, columns []string) (first, last int) {
	if k := slices.Index(columns, a.peek()); k >= 0 {
		a.word()
		return k, k
	}
	if n, err := strconv.Atoi(a.peek()); err == nil && n < 0 {
		k := len(columns) + a.intWithin(-len(columns), -1)
		return k, k
	}
	from, to := a.wildcard(int64(len(columns)))
	return int(from) - 1, int(to) - 1
}

func readFormat(a *args, f *output.Formats, columns []string) {
	switch {
	case a.accept("none"):
		*f = output.Formats{Names: f.Names}
	case a.accept("line"):
		check(f.SetLine(a.word()))
	case a.accept("int"):
		f.Int = must(cformat.Parse(a.word()))
	case a.accept("float"):
		f.Float = must(cformat.ParseFloat(a.word()))
	default:
		if f.Column == nil {
			f.Column = map[int]cformat.Format{}
		}
		first, last := readColumns(a, columns)
		for k, format := first, must(cformat.Parse(a.word())); k <= last; k++ {
			f.Column[k] = format
		}
	}
}

func readColumnName(a *args, f *output.Formats, columns []string) {
	if a.accept("default") {
		f.Names = nil
		return
	}
	if f.Names == nil {
		f.Names = map[int]string{}
	}
	k, _ := readColumns(a, columns)
	if f.Names[k] = a.word(); f.Names[k] == "default" {
		delete(f.Names, k)
	}
}
