package object

import "reflect"

// Recheck follows a change in place to *v, which was admitted before. It panics if the
// runtime can no longer own it. A large value is not looked at, since filling one by many
// changes would then take quadratic time.
func Recheck[T any](w *Witnesses, v *T) {
	if budget := 64; w.Dynamic && w.Err == nil && fits(reflect.ValueOf(v).Elem(), &budget) {
		if err := Refusal(w, v); err != nil {
			panic(err)
		}
	}
}

// fits takes the elements that Refusal could read in v from budget, and reports whether any is left.
func fits(v reflect.Value, budget *int) bool {
	ok := true
	switch v.Kind() {
	case reflect.Interface:
		return fits(v.Elem(), budget)
	case reflect.Pointer:
		*budget--
		return *budget >= 0 && fits(v.Elem(), budget)
	case reflect.Struct:
		for i := 0; ok && i < v.NumField(); i++ {
			if tag := v.Type().Field(i).Tag.Get("arc"); tag != "-" && (tag != "" || v.Field(i).Kind() == reflect.Struct) {
				ok = fits(v.Field(i), budget)
			}
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		if *budget -= v.Len(); *budget < 0 {
			return false
		}
		for _, element := range v.Seq2() {
			ok = ok && fits(element, budget)
		}
	}
	return ok
}
