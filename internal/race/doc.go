// Package race tells race builds, which reuse no memory, from ordinary ones.
package race
