//go:build !linux

package main

import "log"

func evict([]string) { log.Fatal("timing with a cold page cache needs Linux") }
