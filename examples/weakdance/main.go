// Weakdance shows that x?.f() holds its object for that one call, so that the
// object can die between two such calls, and how a strong binding prevents it.
package main

import (
	"fmt"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

type editor struct {
	closeWindow func() // the user, at the worst moment
}

func (e *editor) saveToMemory() {
	fmt.Println("  saving to memory, and the owner lets go")
	e.closeWindow()
	fmt.Println("  saved to memory")
}

func (e *editor) saveToDisk() { fmt.Println("  saved to disk") }

func (e *editor) Deinit() { fmt.Println("  deinit") }

// Swift:
//
//	self?.saveToMemory()
//	self?.saveToDisk()
func twoCalls(self weak.Ref[editor]) {
	self.With((*editor).saveToMemory) // +1, the call, -1
	if !self.With((*editor).saveToDisk) {
		fmt.Println("  never saved to disk")
	}
}

// Swift:
//
//	guard let self else { return }
//	self.saveToMemory()
//	self.saveToDisk()
func dance(weakSelf weak.Ref[editor]) {
	self, ok := weakSelf.Load() // +1 for the whole function
	if !ok {
		fmt.Println("  already gone, so neither call runs")
		return
	}
	defer self.Release()
	self.Get().saveToMemory()
	self.Get().saveToDisk()
}

// open puts a new editor in owner, and returns a weak reference to it.
func open(owner *heapobject.Ref[editor]) weak.Ref[editor] {
	owner.Assign(heapobject.New(editor{closeWindow: owner.Release}))
	return weak.Make(*owner)
}

func main() {
	var owner heapobject.Ref[editor] // each editor releases it, through closeWindow

	fmt.Println("two optional calls:")
	first := open(&owner)
	defer first.Release()
	twoCalls(first)

	fmt.Println("one strong binding:")
	second := open(&owner)
	defer second.Release()
	dance(second)

	fmt.Println("the same again:")
	dance(second)
}
