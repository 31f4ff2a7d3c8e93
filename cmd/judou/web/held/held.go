// Package held lets a command run on a snapshot that its caller already holds,
// so that the caller knows which state of the store the rows are from.
package held

import (
	"context"

	"judou/cmd/judou/console"
	"judou/store"
)

type key struct{}

// With returns a context in which [View] reads this snapshot.
func With(ctx context.Context, snapshot *store.Snapshot) context.Context {
	return context.WithValue(ctx, key{}, snapshot)
}

// View runs read on the context's snapshot or, if it has none, on a new one of the console's store.
func View(ctx context.Context, c *console.Console, read func(*store.Snapshot) error) error {
	if snapshot, ok := ctx.Value(key{}).(*store.Snapshot); ok {
		return read(snapshot)
	}
	return c.View(ctx, read)
}
