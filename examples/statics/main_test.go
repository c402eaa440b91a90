package main

func Example() {
	main()
	// Output:
	// eight goroutines race to the theme
	// init light
	// init dark
	// deinit light
	// volume went from 3 to 15
	// volume is 10
	// recursive initialisation reported: true
}
