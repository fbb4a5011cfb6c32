package picture

import (
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/lmp-go/lmp-go/geom"
)

// Image finishes the picture.
func (c *Canvas) Image() *image.RGBA {
	fine, around := c.style.fineness(), c.surroundings()
	picture := image.NewRGBA(image.Rect(0, 0, c.style.Width, c.style.Height))
	for y := range c.style.Height {
		for x := range c.style.Width {
			var sum geom.Vec3
			for k := range fine * fine {
				sum = sum.Add(c.colorAt(image.Pt(fine*x+k%fine, fine*y+k/fine), around))
			}
			picture.SetRGBA(x, y, Color{sum.Scale(1 / float64(fine*fine))}.rgba())
		}
	}
	return picture
}

// surroundings is a spiral of the offsets at which to look for what shades a sample.
func (c *Canvas) surroundings() (offsets []image.Point) {
	const count, goldenAngle = 48, 2.399963229728653
	for k := 0.0; k < count && c.style.Occlusion > 0; k++ {
		sin, cos := math.Sincos(goldenAngle * k)
		radius := 1.5 + 0.03*float64(c.height)*k/count
		offsets = append(offsets, image.Pt(int(radius*cos), int(radius*sin)))
	}
	return offsets
}

func (c *Canvas) colorAt(p image.Point, around []image.Point) geom.Vec3 {
	sample, hidden := c.samples[p.Y*c.width+p.X], 0.0
	if sample == 0 {
		return c.style.Background.Vec3
	}
	for _, d := range around {
		if q := p.Add(d); q.In(image.Rect(0, 0, c.width, c.height)) {
			if rise := depthOf(c.samples[q.Y*c.width+q.X]) - depthOf(sample); rise > 0 {
				hidden += rise * rise / (rise*rise + float64(d.X*d.X+d.Y*d.Y)) / float64(len(around))
			}
		}
	}
	return unpackColor(sample).Scale(1 - c.style.Occlusion*hidden)
}

// Encoder writes a picture in one format.
type Encoder func(w io.Writer, picture *image.RGBA) error

// EncoderFor goes by the end of a file's name.
func EncoderFor(path string) (Encoder, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		return func(w io.Writer, picture *image.RGBA) error { return png.Encode(w, picture) }, nil
	case ".jpg", ".jpeg":
		return func(w io.Writer, picture *image.RGBA) error {
			return jpeg.Encode(w, picture, &jpeg.Options{Quality: 92})
		}, nil
	case ".ppm":
		return encodePPM, nil
	}
	return nil, fmt.Errorf("the name of a picture must end in .png, .jpg, .jpeg or .ppm, unlike %s", path)
}

func encodePPM(w io.Writer, picture *image.RGBA) error {
	data := fmt.Appendf(nil, "P6\n%d %d\n255\n", picture.Rect.Dx(), picture.Rect.Dy())
	for at := 0; at < len(picture.Pix); at += 4 {
		data = append(data, picture.Pix[at:at+3]...)
	}
	_, err := w.Write(data)
	return err
}
