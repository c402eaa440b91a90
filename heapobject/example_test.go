package heapobject_test

import (
	"errors"
	"fmt"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

type File struct{ Name string }

func (f *File) Deinit() { fmt.Println("close", f.Name) }

func ExampleNew() {
	file := heapobject.New(File{"a.log"})
	reader := file.Retain()
	file.Release()
	fmt.Println("read", reader.Get().Name)
	reader.Release() // the last: Deinit runs here
	// Output:
	// read a.log
	// close a.log
}

func ExampleInit() {
	type Table struct{ Data, Index heapobject.Ref[File] }
	table, err := heapobject.Init(func(self heapobject.Ref[Table]) error {
		self.Get().Data = heapobject.New(File{"data"})
		return errors.New("no index") // Data is released here
	})
	defer table.Release()
	fmt.Println(err)
	// Output:
	// close data
	// no index
}

func ExampleCopy() {
	type Cursor struct {
		File   heapobject.Ref[File]
		Offset int
	}
	a := Cursor{File: heapobject.New(File{"a.log"})}
	b := heapobject.Copy(a)
	heapobject.Destroy(&a)
	fmt.Println("one cursor left")
	heapobject.Destroy(&b)
	// Output:
	// one cursor left
	// close a.log
}

func ExampleAtomic() {
	var current heapobject.Atomic[File]
	defer current.Release()
	current.Store(heapobject.New(File{"v1"}))

	reader := current.Load()
	current.Store(heapobject.New(File{"v2"}))
	fmt.Println("still reading", reader.Get().Name)
	reader.Release()
	// Output:
	// still reading v1
	// close v1
	// close v2
}

type (
	Shape  struct{}
	Circle struct{ Shape }
)

func (*Shape) String() string               { return "shape" }
func (*Circle) String() string              { return "circle" }
func (*Shape) Deinit(heapobject.Ref[Shape]) { fmt.Println("deinit Shape") }
func (*Circle) Deinit()                     { fmt.Println("deinit Circle") }

func ExampleUpcast() {
	shape := heapobject.Upcast[Shape](heapobject.New(Circle{}))
	defer shape.Release()
	fmt.Println(heapobject.Is[Circle](shape), heapobject.Dynamic[fmt.Stringer](shape))
	// Output:
	// true circle
	// deinit Circle
	// deinit Shape
}

func ExampleNewClosure() {
	file := heapobject.New(File{"a.log"})
	// { [weak file] text in file?.write(text) }
	write := heapobject.NewClosure(weak.Make(file), func(file *weak.Ref[File]) func(string) {
		return func(text string) { file.With(func(f *File) { fmt.Println(f.Name, "gets", text) }) }
	})
	defer write.Release()
	write.Get().Call("one")
	file.Release()
	write.Get().Call("two")
	// Output:
	// a.log gets one
	// close a.log
}

func ExampleView() {
	block := heapobject.WrapBytes([]byte("head body"), func([]byte) error {
		fmt.Println("unmap")
		return nil
	})
	head := heapobject.View(block, 0, 4)
	block.Release()
	fmt.Printf("%s\n", head.Get().Data())
	head.Release()
	// Output:
	// head
	// unmap
}
