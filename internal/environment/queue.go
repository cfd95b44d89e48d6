package environment

var queueKinds []kind
