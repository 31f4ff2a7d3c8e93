package output

import (
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// A Progress is a bar that shows only on a terminal.
type Progress struct {
	w       io.Writer
	label   string
	visible bool
	mu      sync.Mutex
	bar     *progressbar.ProgressBar
}

// A Watcher, given to [NewProgress] as its writer, is told the progress, and no bar is drawn.
type Watcher interface {
	Progress(label string, done, total int64)
}

// NewProgress returns a bar that counts bytes. It appears on the first update.
func NewProgress(w io.Writer, label string) *Progress {
	return &Progress{w: w, label: label, visible: IsTerminal(w)}
}

// Update is safe for concurrent use.
func (p *Progress) Update(done, total int64) {
	if watcher, ok := p.w.(Watcher); ok {
		watcher.Progress(p.label, done, total)
	}
	if !p.visible || total <= 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.w), progressbar.OptionSetDescription(p.label),
			progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSetWidth(24),
			progressbar.OptionThrottle(80*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(min(done, total-1)) // it stays until Close; a bar that fails to draw is no failure
}

// Close takes the bar off the screen.
func (p *Progress) Close() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
