package environment

var placingKinds []kind
