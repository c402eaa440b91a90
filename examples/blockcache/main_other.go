//go:build !unix

package main

import "log"

func main() { log.Fatal("blockcache needs mmap, which this system lacks") }
