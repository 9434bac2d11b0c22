package jq

const help = `Usage: jq [OPTION]... FILTER [FILE]...
Run FILTER on each JSON value in the FILEs, or in standard input, and print what it yields.

Input:
  -n, --null-input           run once, on null; input and inputs still read
  -R, --raw-input            take each line as a string
  -s, --slurp                take all the input as one array, or with -R one string
      --stream               take [path, leaf] events in place of whole values
      --stream-errors        the same, with a syntax error as one more event
      --seq                  read and write values that each follow an RS character

Output:
  -c, --compact-output       one line for each value
      --indent N, --tab      indent by N spaces, up to 7, or by tabs
  -r, --raw-output           print a string as its bare text
  -j, --join-output          like -r, with no newline after a value
      --raw-output0          like -r, with NUL after a value
  -a, --ascii-output         escape every character beyond ASCII
  -S, --sort-keys            print objects in the order of their keys
  -C, --color-output         use colors, which JQ_COLORS can change
  -M, --monochrome-output    use none
      --unbuffered           write each value at once
  -e, --exit-status          status 1 if the last value is false or null, 4 if there is none

Filter:
  -f, --from-file            FILTER is the name of a file that holds it
  -L, --library-path DIR     look for modules in DIR
      --arg NAME TEXT        $NAME is the string TEXT
      --argjson NAME JSON    $NAME is the value JSON
      --rawfile NAME FILE    $NAME is the text of FILE
      --slurpfile NAME FILE  $NAME is an array of the values in FILE
      --args, --jsonargs     later operands are strings, or values, for $ARGS.positional

  -h, --help                 print this text
  -V, --version              print the version of jq that this one follows
`
