// Package search finds patterns in a store, and counts and shows their hits.
package search
