package web

import "judou/internal/message"

// wordingFor returns how messages are worded for a request's lang. With none, they are
// worded for a program, which names a parameter as its request does.
func wordingFor(lang string) (message.Wording, error) {
	switch lang {
	case "", "en", "zh":
		return wording, nil
	}
	return wording, message.BadRequest("lang=%s: use en or zh", lang)
}
