package pairing

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lmp-go/lmp-go/internal/fix"
	"github.com/lmp-go/lmp-go/pair"
)

// Knob is one coefficient that follows a variable.
type Knob struct {
	Style     []string // the words that name a part
	Parameter string
	Pairs     [][2]int
	Value     func() (float64, error)

	style     pair.Adaptable
	index     int
	originals []float64
	value     float64 // the latest
}

// Adapt is fix adapt.
type Adapt struct {
	Every        int64
	Knobs        []*Knob
	Scale, Reset bool
	// Current gives the pair style, and what else its potential depends on.
	Current func() (*Choice, Setting)
	Use     func(*pair.Potential)

	choice  *Choice
	setting Setting
	cutoffs []float64
	saved   []float64
}

// Prepare implements fix.Fix.
func (f *Adapt) Prepare() error {
	if f.choice, f.setting = f.Current(); f.choice == nil {
		return errors.New("fix adapt needs a pair style")
	}
	for _, k := range f.Knobs {
		part, _, err := f.choice.Find(k.Style)
		if err != nil {
			return fmt.Errorf("fix adapt: %w", err)
		}
		if k.style, _ = part.Style.(pair.Adaptable); k.style == nil || !slices.Contains(k.style.Parameters(), k.Parameter) {
			return fmt.Errorf("fix adapt cannot change %q of pair_style %s", k.Parameter, part.Name)
		}
		k.index, k.originals = slices.Index(k.style.Parameters(), k.Parameter), nil
		for _, types := range k.Pairs {
			k.originals = append(k.originals, k.style.Adapt(k.index, types[0], types[1], 0))
		}
		k.set(0, 1)
	}
	p, err := f.choice.Potential(f.setting)
	if err == nil {
		f.cutoffs = p.Cutoffs
	}
	return err
}

// set gives each pair value + factor × its original.
func (k *Knob) set(value, factor float64) {
	for n, types := range k.Pairs {
		k.style.Adapt(k.index, types[0], types[1], value+factor*k.originals[n])
	}
}

// NeedsHost implements fix.Hosted.
func (f *Adapt) NeedsHost() bool { return f.Every > 0 }

// BeforeForces implements fix.Tuner.
func (f *Adapt) BeforeForces(step fix.Step) error {
	if !step.SetUp && (f.Every == 0 || step.Number%f.Every != 0) {
		return nil
	}
	if err := f.findValues(step); err != nil {
		return err
	}
	for _, k := range f.Knobs {
		if f.Scale {
			k.set(0, k.value)
		} else {
			k.set(k.value, 0)
		}
	}
	p, err := f.choice.Potential(f.setting)
	if err != nil {
		return err
	}
	for k, cutoff := range p.Cutoffs {
		if cutoff > f.cutoffs[k] {
			return fmt.Errorf("fix adapt makes a pair reach %g, beyond the %g that lists were built for; give pair_coeff the largest delta", cutoff, f.cutoffs[k])
		}
	}
	f.Use(p)
	return nil
}

func (f *Adapt) findValues(step fix.Step) (err error) {
	if saved := f.saved; step.Continued && len(saved) == len(f.state()) {
		for _, k := range f.Knobs {
			k.value, saved = saved[0], saved[1+copy(k.originals, saved[1:]):]
		}
		return nil
	}
	for _, k := range f.Knobs {
		if k.value, err = k.Value(); err != nil {
			return err
		}
	}
	return nil
}

func (f *Adapt) state() (state []float64) {
	for _, k := range f.Knobs {
		state = append(append(state, k.value), k.originals...)
	}
	return state
}

// Save implements fix.Saver.
func (f *Adapt) Save() ([]float64, error) { return f.state(), nil }

// Restore implements fix.Saver.
func (f *Adapt) Restore(state []float64) error {
	f.saved = state
	return nil
}

// End implements fix.Ender.
func (f *Adapt) End() error {
	for _, k := range slices.Backward(f.Knobs) {
		if f.Reset {
			k.set(0, 1)
		}
	}
	return nil
}
