package picture

import (
	"image/color"
	"math"

	"golang.org/x/image/colornames"

	"github.com/lmp-go/lmp-go/geom"
)

// Color is red, green and blue, each from 0 to 1.
type Color struct{ geom.Vec3 }

// RGB makes one.
func RGB(red, green, blue float64) Color { return Color{geom.Vec3{red, green, blue}} }

// Named returns one of the colours of SVG, whose names LAMMPS uses.
func Named(name string) (Color, bool) {
	c, ok := colornames.Map[name]
	return unpackColor(pack(c)), ok
}

func (c Color) rgba() color.RGBA {
	level := func(v float64) uint8 { return uint8(255*max(0, min(1, v)) + 0.5) }
	return color.RGBA{level(c.Vec3[0]), level(c.Vec3[1]), level(c.Vec3[2]), 255}
}

func (c Color) pack() int64 { return pack(c.rgba()) }

func pack(c color.RGBA) int64 { return int64(c.R)<<16 | int64(c.G)<<8 | int64(c.B) }

func unpackColor(bits int64) Color {
	return RGB(float64(bits>>16&255)/255, float64(bits>>8&255)/255, float64(bits&255)/255)
}

// Map turns values into colours, as dump_modify amap describes. Here and in its entries, -Inf and
// +Inf stand for the words min and max.
type Map struct {
	Lo, Hi     float64
	Kind       byte // 'c' for continuous, 'd' for discrete or 's' for sequential
	Fractional bool // the entries and Delta are fractions of the range
	Delta      float64
	Entries    []Entry
}

// Entry is the colour of the values from Lo to Hi, or in a continuous map of the value Lo.
type Entry struct {
	Lo, Hi float64
	Color  Color
}

// Ramp is a continuous map with evenly spaced colours.
func Ramp(lo, hi float64, colors ...Color) Map {
	m := Map{Lo: lo, Hi: hi, Kind: 'c', Fractional: true}
	for k, c := range colors {
		m.Entries = append(m.Entries, Entry{Lo: float64(k) / float64(len(colors)-1), Color: c})
	}
	return m
}

func resolve(v, least, most float64) float64 {
	switch {
	case math.IsInf(v, -1):
		return least
	case math.IsInf(v, 1):
		return most
	}
	return v
}

// Color is that of a value, in a frame whose values run from least to most. It is white if no entry fits.
func (m *Map) Color(value, least, most float64) Color {
	lo, hi := resolve(m.Lo, least, most), resolve(m.Hi, least, most)
	value = max(lo, min(hi, value))
	if m.Fractional {
		value, lo, hi = (value-lo)/max(hi-lo, math.SmallestNonzeroFloat64), 0, 1
	}
	for k, e := range m.Entries {
		from := resolve(e.Lo, lo, hi)
		switch {
		case m.Kind == 's' && math.Mod(math.Floor((value-lo)/m.Delta), float64(len(m.Entries))) == float64(k),
			m.Kind == 'd' && from <= value && value <= resolve(e.Hi, lo, hi),
			m.Kind == 'c' && value == from:
			return e.Color
		case m.Kind == 'c' && k > 0 && value < from:
			before := m.Entries[k-1]
			share := (from - value) / (from - resolve(before.Lo, lo, hi))
			return Color{e.Color.Scale(1 - share).Add(before.Color.Scale(share))}
		}
	}
	return RGB(1, 1, 1)
}
