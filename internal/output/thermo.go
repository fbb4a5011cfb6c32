package output

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lmp-go/lmp-go/internal/cformat"
	"github.com/lmp-go/lmp-go/internal/quantity"
)

// Thermo is the settings of thermo_style and thermo_modify.
type Thermo struct {
	Keywords []string
	Layout   string // one, multi or yaml
	Formats  Formats
	Lost     string // error, warn or ignore
	Every    int64  // steps between rows, if they are evenly spaced

	custom, warnedOfLoss bool
}

// NewThermo returns the settings of a style. Only custom takes keywords.
func NewThermo(style string, keywords []string) *Thermo {
	t := &Thermo{Keywords: keywords, Layout: "one", Lost: "error", custom: style == "custom"}
	switch style {
	case "one":
		t.Keywords = strings.Fields("step temp epair emol etotal press")
	case "multi":
		t.Keywords, t.Layout = strings.Fields("etotal ke temp pe ebond eangle edihed eimp evdwl ecoul elong press"), style
	case "yaml":
		t.Keywords, t.Layout = strings.Fields("step temp ke pe ebond eangle edihed eimp evdwl ecoul elong press"), style
	}
	return t
}

// thermoTable prints one run's rows.
type thermoTable struct {
	layout  string
	columns []thermoColumn
	cpu     quantity.Global
}

type thermoColumn struct {
	quantity.Global
	format cformat.Format
}

func (t *Thermo) table(scope *quantity.Scope, boxChanges bool) (table thermoTable, err error) {
	defaults := map[string][2]string{"one": {"% -14.8g", "%10d "}, "multi": {"%14.4f", "%14d"}, "yaml": {"%.15g", "%d"}}[t.Layout]
	table.layout = t.Layout
	keywords := slices.Clone(t.Keywords)
	if boxChanges && !t.custom {
		keywords = append(keywords, "vol")
	}
	for k, word := range keywords {
		var c thermoColumn
		if c.Global, err = scope.Global(word); err == nil {
			err = scope.CheckPeriod(word, t.Every)
		}
		if err != nil {
			return table, fmt.Errorf("thermo_style: %w", err)
		}
		fallback := defaults[0]
		if c.Integer {
			fallback = defaults[1]
		}
		if c.format, err = t.Formats.choose(k, cformat.Must(fallback)); err != nil {
			return table, fmt.Errorf("thermo_modify: %w", err)
		}
		c.Header = t.Formats.name(k, c.Header)
		table.columns = append(table.columns, c)
	}
	table.cpu, err = scope.Global("cpu")
	return table, err
}

func (t thermoTable) header() string {
	var text strings.Builder
	switch t.layout {
	case "one":
		for _, c := range t.columns {
			room := 14 - len(c.Header)
			if c.Integer {
				room -= 3
			}
			room = max(room, 0)
			fmt.Fprintf(&text, "%*s%s%*s ", room/2, "", c.Header, room-room/2, "")
		}
		text.WriteString("\n")
	case "yaml":
		text.WriteString("---\nkeywords: [")
		for _, c := range t.columns {
			fmt.Fprintf(&text, "'%s', ", strings.ReplaceAll(c.Header, "'", "''"))
		}
		text.WriteString("]\ndata:\n")
	}
	return text.String()
}

func (t thermoTable) footer() string {
	if t.layout == "yaml" {
		return "...\n"
	}
	return ""
}

var errBlownUp = errors.New("is not finite: the system has blown up. Likely causes: overlapping particles, or a timestep that is too long")

func (t thermoTable) row(step int64) (string, error) {
	cells := make([]string, len(t.columns))
	for k, c := range t.columns {
		value, err := c.Value()
		if err == nil && (math.IsNaN(value) || math.IsInf(value, 0)) {
			err = fmt.Errorf("%s %w", c.Header, errBlownUp)
		}
		if err != nil {
			return "", fmt.Errorf("step %d: %w", step, err)
		}
		if c.Integer {
			cells[k] = string(c.format.AppendInt(nil, int64(value)))
		} else {
			cells[k] = string(c.format.AppendFloat(nil, value))
		}
	}
	switch t.layout {
	case "yaml":
		return "  - [" + strings.Join(cells, ", ") + ", ]\n", nil
	case "multi":
		return t.block(step, cells)
	}
	return strings.Join(cells, " ") + "\n", nil
}

func (t thermoTable) block(step int64, cells []string) (string, error) {
	seconds, err := t.cpu.Value()
	var text strings.Builder
	fmt.Fprintf(&text, "------------ Step %14d ----- CPU = %12.7g (sec) -------------", step, seconds)
	for k, cell := range cells {
		separator := " "
		if k%3 == 0 {
			separator = "\n"
		}
		fmt.Fprintf(&text, "%s%-8s = %s", separator, t.columns[k].Header, cell)
	}
	return text.String() + "\n", err
}
