// Classinit follows the making of an instance, as Swift does it for
//
//	class Person { let name: String }
//	final class Teacher: Person { let desk: Desk }
//	let tom = Teacher(name: "Tom", desk: "oak")
//
// The allocating init finds the class's metadata and calls swift_allocObject,
// which takes memory from the allocator and starts the header. Only then does the
// init that the programmer wrote run.
package main

import (
	"errors"
	"fmt"
	"log"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/metadata"
)

// A Desk is an object that a Teacher owns.
type Desk struct{ wood string }

func (d *Desk) Deinit() { fmt.Println("   deinit Desk of", d.wood) }

// A Person is the root class.
type Person struct{ name string }

func (p *Person) Deinit(heapobject.Ref[Person]) { fmt.Println("   deinit Person", p.name) }

// A Teacher is a subclass of Person.
type Teacher struct {
	Person
	desk heapobject.Ref[Desk]
}

func (t *Teacher) Deinit() { fmt.Println("   deinit Teacher", t.name) }

// initTeacher is Teacher.init. It is handed its object, and allocates none for itself.
func initTeacher(self heapobject.Ref[Teacher], name, wood string) error {
	t := self.Get()
	fmt.Println("   Teacher sets its own fields")
	t.desk = heapobject.New(Desk{wood})
	if name == "" {
		return errors.New("a teacher needs a name")
	}
	fmt.Println("   Person sets its fields, which ends phase one")
	t.name = name
	heapobject.Initialized(self)
	return nil
}

// allocatingInit is Teacher.__allocating_init, which Swift's compiler writes. It
// spells out the steps that heapobject.New and heapobject.Init take.
func allocatingInit(name, wood string) (heapobject.Ref[Teacher], error) {
	class := metadata.Of[Teacher]()
	fmt.Println("1. the allocating init finds the metadata")
	fmt.Printf("   %s inherits from %s, and holds a %s reference in %s\n",
		class.Name(), class.Superclass().Name(), class.Fields()[0].Kind, class.Fields()[0].Path)

	fmt.Println("2. AllocObject takes zeroed memory from the allocator")
	self := heapobject.AllocObject[Teacher](class)
	fmt.Printf("   name is %q, and desk is nil: %v\n", self.Get().name, self.Get().desk.IsNil())

	fmt.Println("3. and starts the header")
	fmt.Println("   metadata:", heapobject.ClassOf(self).Name())
	fmt.Println("   counts:", heapobject.Snapshot(self))

	fmt.Println("4. init runs on that object")
	if err := initTeacher(self, name, wood); err != nil {
		heapobject.DeallocClassInstance(&self)
		return heapobject.Ref[Teacher]{}, err
	}
	return self, nil
}

// allocator shows the bottom of Swift's chain, swift_slowAlloc. Objects here may
// hold Go pointers, so AllocObject takes them from an alloc.Pool on the Go heap
// instead.
func allocator(class *metadata.Class) error {
	size, alignMask := class.Size(), class.Align()-1
	before := alloc.ReadStats()
	block, err := alloc.SlowAlloc(size, alignMask)
	if err != nil {
		return err
	}
	defer alloc.SlowDealloc(block, size, alignMask)
	after := alloc.ReadStats()
	fmt.Println("   new blocks:", after.Blocks-before.Blocks)
	fmt.Println("   as large as an instance:", after.Bytes-before.Bytes == int64(size))
	return nil
}

func main() {
	tom, err := allocatingInit("Tom", "oak")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("5. the caller has the only reference:", tom.IsUnique())
	fmt.Println("6. its release runs each deinit, then releases the fields")
	tom.Release()

	fmt.Println("\nheapobject.Init is steps 1 to 4. A failure in phase one releases only the fields")
	nobody, err := heapobject.Init(func(self heapobject.Ref[Teacher]) error { return initTeacher(self, "", "pine") })
	defer nobody.Release()
	fmt.Println("   error:", err)

	fmt.Println("\nSwift's own allocator is swift_slowAlloc, which is alloc.SlowAlloc")
	if err := allocator(metadata.Of[Teacher]()); err != nil {
		log.Fatal(err)
	}
}
