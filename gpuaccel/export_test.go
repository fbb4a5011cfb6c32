package gpuaccel

// ClearWords lets a test choose the size of the pieces.
func (d *Device) ClearWords(b *Buffer, words, pieceWords int) { d.clearWords(b, words, pieceWords) }
