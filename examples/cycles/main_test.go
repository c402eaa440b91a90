package main

func Example() {
	main()
	// Output:
	// Ann is released, but a cycle keeps her alive:
	//   Person.Apartment -> Apartment.Tenant -> Person
	// clearing Apartment.Tenant
	// deinit Ann
	// deinit the apartment
	// deinit the card
}
