package tests

import (
	"image"
	_ "image/jpeg"
	_ "image/png"
	"math"
	"strings"
	"testing"

	"github.com/lmp-go/lmp-go/internal/support/testenv"
)

func (r result) picture(name string) image.Image {
	r.t.Helper()
	picture, _, err := image.Decode(strings.NewReader(r.file(name)))
	testenv.Must(r.t, err)
	return picture
}

// hue has a letter for each channel that is over half as strong as the strongest, and is empty for black.
func hue(picture image.Image, x, y int) (letters string) {
	r, g, b, _ := picture.At(x, y).RGBA()
	for k, level := range []uint32{r, g, b} {
		if level > 0x1000 && 2*level > max(r, g, b) {
			letters += "rgb"[k : k+1]
		}
	}
	return letters
}

func TestPicturesShowWhatIsThere(t *testing.T) {
	t.Parallel()
	// Seen from above at 20 pixels to a unit: two rods along x, one along y, and a point over the first.
	const view = " size 200 200 view 0 0 up 0 1 0 zoom 2 shiny 0 box no 0"
	text := `atom_style hybrid ellipsoid bond
read_data data
mass * 1
set type 1 shape 4 1 1
set atom 3 quat 0 0 1 90
pair_style zero 4
pair_coeff * *
bond_style harmonic
bond_coeff 1 0 1
region top block INF INF 1 INF INF INF
variable zoom equal 2
dump 1 all image 1 type.*.png type type` + view + ` zoom v_zoom bond none none
dump_modify 1 pad 3 acolor 2 blue adiam 2 0.5
run 1
write_dump all image director.jpg director type` + view + `
write_dump all image value.png y type` + view +
		` bond type 0.5 modify amap min max cf 0 3 min blue 0.5 lime max red bcolor 1 yellow
write_dump all image bins.png y type` + view +
		` ellipsoid no modify color mine 1 0 1 amap -4 4 sa 2 2 mine cyan thresh type == 1 backcolor white
write_dump all image region.png x type` + view + ` modify region top amap 0 4 da 0 2 0 2 red 2 max cyan
write_dump all image all.ppm element type fsaa yes ssao yes 1 0.5 axes yes 0.5 0.02 center d 0.4 0.5 0.5 size 60 40
`
	j := script(text)
	j.files["data"] = `four particles

4 atoms
2 atom types
1 bonds
1 bond types
-5 5 xlo xhi
-5 5 ylo yhi
-5 5 zlo zhi

Atoms

1 1 0 0 -1 0 1 1
2 1 0 -3 -1 0 1 1
3 1 3 3 -1 0 1 2
4 2 0 0 2 0 1 3

Bonds

1 1 1 2
`
	one, four := j.run(t), j.on(4).run(t)
	for _, name := range []string{"type.001.png", "director.jpg", "value.png", "all.ppm"} {
		if one.file(name) != four.file(name) {
			t.Errorf("%s depends on the number of ranks", name)
		}
	}
	if ppm := one.file("all.ppm"); len(strings.TrimPrefix(ppm, "P6\n60 40\n255\n")) != 60*40*3 {
		t.Errorf("all.ppm has %d bytes", len(ppm))
	}
	for _, c := range []struct {
		name string
		x, y int
		hue  string
	}{
		{"type.000.png", 100, 100, "b"}, {"type.000.png", 108, 100, "r"}, {"type.000.png", 160, 75, "r"},
		{"type.000.png", 175, 40, ""}, {"type.000.png", 100, 130, ""},
		{"director.jpg", 100, 160, "b"}, {"director.jpg", 160, 40, "r"}, {"director.jpg", 100, 100, "g"},
		{"value.png", 120, 160, "b"}, {"value.png", 120, 100, "g"}, {"value.png", 160, 40, "r"},
		{"value.png", 100, 120, "rg"}, {"value.png", 100, 140, "rg"},
		{"bins.png", 100, 160, "rb"}, {"bins.png", 160, 40, "gb"}, {"bins.png", 120, 160, "rgb"},
		{"region.png", 160, 40, "gb"}, {"region.png", 100, 100, ""},
	} {
		if got := hue(four.picture(c.name), c.x, c.y); got != c.hue {
			t.Errorf("%s is %q at %d, %d, not %q", c.name, got, c.x, c.y, c.hue)
		}
	}
	covered, picture := 0.0, one.picture("type.000.png")
	for at := range 200 * 200 {
		covered += float64(min(1, len(hue(picture, at%200, at/200))))
	}
	if want := 3 * math.Pi * 40 * 10; math.Abs(covered/want-1) > 0.01 {
		t.Errorf("the rods cover %g pixels, not %g", covered, want)
	}
}

func TestPicturesRefuseBadInput(t *testing.T) {
	t.Parallel()
	for command, pattern := range map[string]string{
		"dump 1 all image 1 a.png type type":                                           `needs a \*`,
		"write_dump all image a.gif type type":                                         "must end in .png",
		"write_dump all image a.png director type":                                     "needs atom_style ellipsoid",
		"write_dump all image a.png type type zoom 0":                                  "positive zoom",
		"write_dump all image a.png type type up 0 0 0":                                "up that is not zero",
		"write_dump all image a.png type type line type 1":                             `keyword.*"line"`,
		"write_dump all image a.png v_none type":                                       "not defined",
		"write_dump all image a.png type type modify acolor 1 rouge":                   `no color "rouge"`,
		"write_dump all image a.png type type modify adiam 1 0":                        "must be positive",
		"write_dump all image a.png x type modify amap min max cf 0 2 0.5 red max red": "from min to max",
		"write_dump all image missing/a.png type type":                                 "no such file",
	} {
		script(melt+command+"\n").refused(t, pattern)
	}
}
