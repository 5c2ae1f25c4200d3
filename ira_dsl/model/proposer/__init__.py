"""Has a model write a task's rules, tries them, and sends back what is wrong."""
